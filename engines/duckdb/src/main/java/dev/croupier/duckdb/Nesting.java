package dev.croupier.duckdb;

/**
 * How deep a value may be. DuckDB walks some values by recursion, with no limit, and a native stack that overflows ends
 * the process without a word.
 */
public final class Nesting {
    /** The first depth that is refused. It is where some of DuckDB's own JSON functions stop. */
    public static final int LIMIT = 128;

    private static final String VALUE = Schema.RESERVED_PREFIX + "nested";
    private static final String MARK = Schema.RESERVED_PREFIX + "too_deep";

    /** A string, or a character that is neither a bracket nor a quote. */
    private static final String FLAT = "[^\\[\\]{}\"]|\"(?:[^\"\\\\]|\\\\.)*\"";

    /** JSON within the limit. DuckDB matches it in one pass, and with no stack. */
    private static final String SHALLOW =
            ("(?:" + FLAT + "|[\\[{]").repeat(LIMIT - 1) + "(?:" + FLAT + ")*" + "[\\]}])*".repeat(LIMIT - 1);

    private Nesting() {}

    /**
     * SQL for a value of any type, which fails if there is JSON in it that is too deep. The lambda computes the value
     * only once. It fails by a cast, since {@code error} may not stand inside a user's {@code TRY}.
     */
    public static String checked(String value) {
        return """
                list_transform([%1$s], lambda %2$s: CASE
                WHEN NOT contains(typeof(%2$s), 'JSON') THEN %2$s
                WHEN strlen(CAST(%2$s AS VARCHAR)) < %3$s THEN %2$s
                WHEN regexp_full_match(to_json(%2$s), %4$s) THEN %2$s
                WHEN CAST(%5$s || strlen(CAST(%2$s AS VARCHAR)) AS BOOLEAN) THEN %2$s END)[1]""".formatted(value, VALUE, 2 * LIMIT, Sql.literal(SHALLOW), Sql.literal(MARK));
    }

    /** DuckDB's message, or one in plain words if it comes from {@link #checked}. */
    static String plainly(String message) {
        return message.startsWith("Conversion Error") && message.contains(MARK)
                ? "Conversion Error: a JSON value is nested " + LIMIT + " levels deep or more. Keep it as text, or put"
                        + " the expression in TRY(...) to get NULL"
                : message;
    }
}
