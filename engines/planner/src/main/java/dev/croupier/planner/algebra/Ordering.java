package dev.croupier.planner.algebra;

import dev.croupier.duckdb.Sql;
import java.util.List;
import java.util.function.Function;

/** One item of an ORDER BY. */
public record Ordering(Expression key, boolean descending, boolean nullsFirst) {
    public static Ordering ascending(Expression key) {
        return new Ordering(key, false, false);
    }

    public static List<Expression> keys(List<Ordering> orderings) {
        return orderings.stream().map(Ordering::key).toList();
    }

    /** The clause with a space before it, or nothing. */
    public static String clause(List<Ordering> orderings, Function<Attribute, String> names) {
        return orderings.isEmpty()
                ? ""
                : " ORDER BY " + Sql.list(orderings, each -> each.key.sql(names) + " " + each.direction());
    }

    public Ordering withKey(Expression other) {
        return new Ordering(other, descending, nullsFirst);
    }

    public String direction() {
        return (descending ? "DESC" : "ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }
}
