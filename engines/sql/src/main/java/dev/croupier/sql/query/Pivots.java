package dev.croupier.sql.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.crd.Limits;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.bind.SyntaxTrees;
import dev.croupier.planner.task.StepLabel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;

/**
 * A PIVOT that lists no values has a column for each that the data holds. Such a query cannot be planned before they are
 * known, so each of those lists becomes an enum, which a query of its own fills first.
 */
final class Pivots {
    /** As many columns as a list of a job may have. */
    private static final int MOST_VALUES = Limits.MAX_LIST_ITEMS;

    /**
     * An item of an ON clause that has no values yet.
     *
     * @param subquery the text that gives them, if the item has one
     */
    record Open(String enumName, Optional<String> subquery) {}

    private Pivots() {}

    /** Edits the name of an enum into each open item. One in the source of another comes first. */
    static List<Open> close(String sql, EditedText text, List<Token> tokens, StepLabel step) {
        TreeMap<Integer, Open> open = new TreeMap<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (!tokens.get(i).is("pivot", "pivot_wider")
                    || !(i == 0 || tokens.get(i - 1).is("(", ")"))) {
                continue;
            }
            for (List<Token> item : items(tokens.subList(i + 1, tokens.size()))) {
                int end = item.get(item.size() - 1).end();
                String name = Schema.RESERVED_PREFIX + "pivot_" + step.number() + "_" + end;
                int in = lastAtTop(item, "in");
                if (in < 0) {
                    boolean bracketed =
                            item.get(0).is("(") && item.get(item.size() - 1).is(")");
                    text.insert(item.get(0).start(), bracketed ? "" : "(");
                    text.insert(end, (bracketed ? "" : ")") + " IN " + name);
                    open.put(end, new Open(name, Optional.empty()));
                } else if (Token.at(item, in + 2).is("select", "from", "with")) {
                    text.replace(item.get(in + 1).start(), end, name);
                    open.put(
                            end,
                            new Open(
                                    name,
                                    Optional.of(sql.substring(item.get(in + 1).start(), end))));
                }
            }
        }
        return List.copyOf(open.values());
    }

    /** The query for the values as text, in the order of the columns, with the CTEs that the PIVOT can see. */
    static String valuesQuery(Open open, ObjectNode query, SyntaxTrees trees) {
        Predicate<JsonNode> isItem = node -> node.path("pivot_enum").asText().equals(open.enumName());
        String source = open.subquery()
                .map(subquery -> "SELECT CAST(COLUMNS(*) AS VARCHAR) FROM " + subquery)
                .orElseGet(() -> {
                    List<ObjectNode> around = SyntaxTrees.all(
                            query,
                            node -> SyntaxTrees.is(node, "PIVOT")
                                    && !SyntaxTrees.all(node.path("pivots"), isItem)
                                            .isEmpty());
                    String value = trees.print(SyntaxTrees.all(query, isItem)
                            .get(0)
                            .path("pivot_expressions")
                            .path(0));
                    ObjectNode select = trees.parse("SELECT DISTINCT CAST(" + value + " AS VARCHAR) FROM source WHERE "
                                    + value + " IS NOT NULL ORDER BY 1")
                            .get(0);
                    return trees.printQuery(
                            select.set("from_table", around.get(0).path("source"))
                                    .toString());
                });
        ObjectNode select = trees.parse("SELECT * FROM (" + source + ") LIMIT " + (MOST_VALUES + 1))
                .get(0);
        ArrayNode visible = select.putObject("cte_map").putArray("map");
        for (JsonNode scope : SyntaxTrees.all(
                query,
                node -> node.has("cte_map") && !SyntaxTrees.all(node, isItem).isEmpty())) {
            StreamSupport.stream(scope.path("cte_map").path("map").spliterator(), false)
                    .takeWhile(cte -> SyntaxTrees.all(cte, isItem).isEmpty())
                    .forEach(visible::add);
        }
        return trees.printQuery(select.toString());
    }

    static String definition(Open open, List<String> values) {
        if (values.size() > MOST_VALUES) {
            throw JobFailure.invalidJob(
                    "its PIVOT has more than " + MOST_VALUES + " values. List those that you need after IN.");
        }
        return "CREATE OR REPLACE TYPE " + open.enumName() + " AS ENUM (" + Sql.list(values, Sql::literal) + ")";
    }

    /** Those of the ON clause, given all that follows the word PIVOT. Its source may be a join, with an ON of its own. */
    private static List<List<Token>> items(List<Token> rest) {
        int end = 0;
        for (int depth = 0; end < rest.size(); end++) {
            Token token = rest.get(end);
            depth += token.nesting();
            boolean isJoinsUsing = token.is("using") && Token.at(rest, end + 1).is("(");
            if (depth < 0
                    || (depth == 0
                            && !isJoinsUsing
                            && token.is("using", "group", "order", "limit", "union", "except", "intersect"))) {
                break;
            }
        }
        int on = lastAtTop(rest.subList(0, end), "on");
        List<Token> left = on < 0 ? List.of() : rest.subList(on + 1, end);
        List<List<Token>> items = new ArrayList<>();
        while (!left.isEmpty()) {
            int comma = lastAtTop(left, ",");
            if (comma + 1 < left.size()) {
                items.add(left.subList(comma + 1, left.size()));
            }
            left = left.subList(0, Math.max(0, comma));
        }
        return items;
    }

    private static int lastAtTop(List<Token> tokens, String word) {
        int found = -1;
        for (int i = 0, depth = 0; i < tokens.size(); i++) {
            depth += tokens.get(i).nesting();
            found = depth == 0 && tokens.get(i).is(word) ? i : found;
        }
        return found;
    }
}
