package dev.croupier.sql.expression;

import java.util.Set;

/** What planning must know of DuckDB's functions. A test holds these lists to its catalog, which is slow to ask. */
public final class Functions {
    /** Give another value on each call, or exist for their effect. */
    static final Set<String> VOLATILE =
            Set.of("random", "uuid", "uuidv4", "uuidv7", "gen_random_uuid", "error", "sleep_ms");

    /** Answer for one connection, so that each task would have an answer of its own. */
    static final Set<String> PER_CONNECTION = Set.of(
            "current_connection_id",
            "current_query",
            "current_query_id",
            "current_setting",
            "current_transaction_id",
            "currval",
            "getvariable",
            "nextval",
            "pg_conf_load_time",
            "pg_postmaster_start_time",
            "setseed",
            "setval",
            "stats",
            "txid_current",
            "vector_type",
            "write_log");

    /** Give any number of rows, or of columns, for one row. */
    static final Set<String> UNNESTING = Set.of("unnest", "unlist", "generate_subscripts", "regexp_split_to_table");

    /** Aggregate and window functions whose answer follows the order of their rows. */
    private static final Set<String> ORDER_DEPENDENT = Set.of(
            "any_value",
            "arbitrary",
            "array_agg",
            "first",
            "first_value",
            "group_concat",
            "json_group_array",
            "lag",
            "last",
            "last_value",
            "lead",
            "list",
            "listagg",
            "nth_value",
            "ntile",
            "row_number",
            "string_agg");

    private Functions() {}

    public static boolean isVolatile(Expression expression) {
        return expression.contains(node -> VOLATILE.contains(node.function()));
    }

    public static boolean unnests(Expression expression) {
        return expression.contains(node -> UNNESTING.contains(node.function()));
    }

    /** Whether it depends on the order of its rows and gives no ORDER BY of its own. */
    public static boolean reliesOnRowOrder(Expression expression) {
        return expression.contains(node -> (ORDER_DEPENDENT.contains(node.function()) || hasRowsFrame(node))
                && node.part("order_bys").isEmpty()
                && node.part("orders").isEmpty()
                && node.part("arg_orders").isEmpty());
    }

    /** Whether this node is a call of the form {@code f(a, b)}, perhaps with a FILTER, and nothing more. */
    public static boolean isPlainCall(Expression node) {
        return node.is("FUNCTION")
                && node.reference().isEmpty()
                && !node.field("distinct").asBoolean()
                && node.part("order_bys").isEmpty();
    }

    private static boolean hasRowsFrame(Expression node) {
        return node.field("start").asText().endsWith("_ROWS")
                || node.field("end").asText().endsWith("_ROWS");
    }
}
