package dev.croupier.sql.expression;

import dev.croupier.duckdb.Sql;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Gives every way of asking for the time the job's one instant, so that all tasks and attempts agree. */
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

    private static final Map<String, String> KEYWORDS = Map.of(
            "current_timestamp", "now",
            "current_date", "today",
            "current_time", "get_current_time",
            "localtime", "current_localtime",
            "localtimestamp", "current_localtimestamp");

    private final String now;

    JobClock(Instant now) {
        this.now =
                "TIMESTAMPTZ " + Sql.literal(now.truncatedTo(ChronoUnit.MILLIS).toString());
    }

    /** The SQL that stands for {@code node}, if it reads the clock. A column hides the keyword of its name. */
    Optional<String> pin(Expression node, Predicate<String> isColumn) {
        String function = node.column()
                .filter(isColumn.negate())
                .map(name -> KEYWORDS.get(Sql.fold(name)))
                .orElse(node.function());
        if (FUNCTIONS.containsKey(function)) {
            return Optional.of(FUNCTIONS.get(function).replace("%s", now));
        }
        if (!function.equals("ago") && !function.equals("age")) {
            return Optional.empty();
        }
        List<String> arguments = new ArrayList<>();
        if (!node.reference().isEmpty()) {
            arguments.add(Sql.path(node.reference()));
        }
        node.part("arguments").forEach(argument -> arguments.add(argument.sql()));
        if (arguments.size() != 1) {
            return Optional.empty();
        }
        return Optional.of(
                function.equals("ago")
                        ? now + " - CAST(" + arguments.get(0) + " AS INTERVAL)"
                        : "age(" + now + "::DATE, " + arguments.get(0) + ")");
    }
}
