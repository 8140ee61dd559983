package dev.croupier.planner.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * DuckDB computes constants as it plans, and would export each element of a {@code range(1000000)}. So where a function
 * makes a large value of small ones, a macro masks an argument as volatile, and the mask is taken off the export.
 */
final class LargeConstants {
    private static final String MARK = Schema.RESERVED_PREFIX + "large";
    private static final String SIZE = mask("NULL", "CAST(n AS BIGINT)");
    private static final String WIDTH = mask("NULL", "CAST(n AS INTEGER)");

    /** The arguments for each list of parameters. A series of three gives its start the type of its elements. */
    private static final Map<String, String> SERIES =
            Map.of("n", SIZE, "a, n", "a, " + SIZE, "a, b, c", mask("system.main.range(a, b, c)[1]", "a") + ", b, c");

    private static final Map<String, String> RESIZE = Map.of("a, n", "a, " + SIZE, "a, n, c", "a, " + SIZE + ", c");
    private static final Map<String, String> PAD = Map.of("a, n, c", "a, " + WIDTH + ", c");

    private static final Map<String, Map<String, String>> OVERLOADS = Map.of(
            "range", SERIES,
            "generate_series", SERIES,
            "repeat", Map.of("a, n", "a, " + SIZE),
            "list_resize", RESIZE,
            "array_resize", RESIZE,
            "lpad", PAD,
            "rpad", PAD);

    private static final Pattern MENTION = Pattern.compile("(?i)\\b(" + String.join("|", OVERLOADS.keySet()) + ")\\b");

    private LargeConstants() {}

    static boolean mentionedBy(String sql) {
        return MENTION.matcher(sql).find();
    }

    /** Whether a query calls one of the functions on constants, other than as a table. */
    static boolean madeBy(JsonNode query) {
        List<JsonNode> tables = SyntaxTrees.all(query, node -> SyntaxTrees.is(node, "TABLE_FUNCTION")).stream()
                .map(table -> table.path("function"))
                .toList();
        return SyntaxTrees.all(
                        query,
                        node -> OVERLOADS.containsKey(
                                Sql.fold(node.path("function_name").asText())))
                .stream()
                .anyMatch(call -> !tables.contains(call)
                        && SyntaxTrees.all(call, node -> SyntaxTrees.is(node, "COLUMN_REF"))
                                .isEmpty());
    }

    /** Statements that define the macros, which hide DuckDB's own functions but not its table functions. */
    static String macros() {
        StringBuilder statements = new StringBuilder();
        OVERLOADS.forEach((name, overloads) -> statements.append("CREATE MACRO IF NOT EXISTS " + Sql.identifier(name)
                + Sql.list(
                        overloads.keySet(),
                        each -> "(%s) AS system.main.%s(%s)".formatted(each, name, overloads.get(each)))
                + ";"));
        return statements.toString();
    }

    /** Leaves each masked argument as it was. */
    static void unmask(JsonNode exported) {
        List<ObjectNode> masks = SyntaxTrees.all(
                exported,
                node -> node.path("case_checks").size() == 1
                        && node.at("/case_checks/0/when_expr/right").toString().contains('"' + MARK + '"'));
        Collections.reverse(masks);
        for (ObjectNode mask : masks) {
            JsonNode alias = mask.path("alias");
            ObjectNode argument = (ObjectNode) mask.path("else_expr");
            mask.removeAll().<ObjectNode>setAll(argument).set("alias", alias);
        }
    }

    private static String mask(String ofItsType, String argument) {
        return "CASE WHEN CAST(random() AS VARCHAR) = '%s' THEN %s ELSE %s END".formatted(MARK, ofItsType, argument);
    }
}
