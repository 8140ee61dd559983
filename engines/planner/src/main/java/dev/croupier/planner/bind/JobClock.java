package dev.croupier.planner.bind;

import dev.croupier.duckdb.Sql;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Pattern;

/** Gives every way of asking for the time the job's one instant, so that all tasks and drivers agree. */
final class JobClock {
    static final Map<String, String> FUNCTIONS = Map.of(
            "now", "%s",
            "get_current_timestamp", "%s",
            "transaction_timestamp", "%s",
            "current_date", "%s::DATE",
            "today", "%s::DATE",
            "get_current_time", "%s::TIMETZ",
            "current_localtime", "%s::TIMESTAMP::TIME",
            "current_localtimestamp", "%s::TIMESTAMP");

    /** The functions, the keywords that stand for them, and the functions that call them. */
    private static final Pattern MENTION =
            Pattern.compile("(?i)\\b(now|today|ago|age|localtime\\w*|\\w*current_\\w+|transaction_timestamp)\\b");

    private JobClock() {}

    static boolean mayBeReadBy(String sql) {
        return MENTION.matcher(sql).find();
    }

    /** Statements that define macros, which hide DuckDB's own functions. */
    static String macros(Instant now) {
        String instant =
                "TIMESTAMPTZ " + Sql.literal(now.truncatedTo(ChronoUnit.MILLIS).toString());
        StringBuilder statements = new StringBuilder();
        FUNCTIONS.forEach(
                (name, value) -> statements.append("CREATE MACRO " + name + "() AS " + value.formatted(instant) + ";"));
        return statements + "CREATE MACRO age(t) AS system.main.age(" + instant
                + "::DATE, t), (a, b) AS system.main.age(a, b)";
    }
}
