package dev.croupier.sql.expression;

/** One item of an ORDER BY. */
public record Ordering(Expression key, boolean descending, boolean nullsFirst) {
    public String direction() {
        return (descending ? "DESC" : "ASC") + (nullsFirst ? " NULLS FIRST" : " NULLS LAST");
    }

    public String sql() {
        return key.sql() + " " + direction();
    }
}
