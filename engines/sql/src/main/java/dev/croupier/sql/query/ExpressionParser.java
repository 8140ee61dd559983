package dev.croupier.sql.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.bind.QueryError;
import dev.croupier.planner.bind.SyntaxTrees;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a user wrote in a verb's field into one expression, with its parameters as constants. Only DuckDB's own
 * print of the tree goes on, so no text can reach past its item.
 */
public final class ExpressionParser {
    static final String NOT_FOR_SQL =
            "${name} is for paths. In SQL write $name, which is text: for example $day::DATE.";

    private static final Set<String> COLLATING_FUNCTIONS = Set.of("~~", "!~~", "contains", "starts_with", "prefix");

    /**
     * An expression.
     *
     * @param sql without its alias, and safe as an operand
     */
    public record Parsed(JsonNode tree, String sql, Optional<String> alias) {
        /** As an item of a select list. */
        public String item() {
            return sql + alias.map(name -> " AS " + Sql.identifier(name)).orElse("");
        }

        /** The name, if this is nothing but an unqualified column. */
        public Optional<String> column() {
            return Optional.of(SyntaxTrees.texts(tree.path("column_names")))
                    .filter(path -> path.size() == 1)
                    .map(path -> path.get(0));
        }

        public boolean contains(String nodeClass) {
            return !SyntaxTrees.all(tree, node -> node.path("class").asText().equals(nodeClass))
                    .isEmpty();
        }
    }

    private final SyntaxTrees trees;
    private final Map<String, String> parameters;
    private @Nullable JsonNode bareSelect;

    public ExpressionParser(SyntaxTrees trees, Map<String, String> parameters) {
        this.trees = trees;
        this.parameters = parameters;
    }

    /** An item of a select list. */
    public Parsed item(String text) {
        return windowItem(text, "");
    }

    /** An item of a select list that may use the window {@code w}, which is written out in the result. */
    public Parsed windowItem(String text, String clause) {
        ObjectNode tree = onlyItem(text, clause);
        checkCollation(tree, text);
        return settle(tree, text);
    }

    /** One value for each row, by which rows are grouped: not a constant, which could be meant as a position. */
    public Parsed key(String text) {
        return requireKey(settle(onlyItem(text, ""), text), text);
    }

    /** A value with no name. */
    public Parsed condition(String text) {
        ObjectNode tree = onlyItem(text, "");
        if (!tree.path("alias").asText().isEmpty()) {
            throw refusal(text, "a condition has no name. Is an operator missing?");
        }
        return settle(tree, text);
    }

    /** An item of an ORDER BY: its key, and its direction in full. */
    public Map.Entry<Parsed, String> ordering(String text) {
        JsonNode select = statement("SELECT 1 ORDER BY ", text, "");
        JsonNode orders = select.at("/modifiers/0/orders");
        if (select.path("modifiers").size() != 1 || orders.size() != 1) {
            throw notOneExpression(text);
        }
        JsonNode order = orders.get(0);
        return Map.entry(
                requireKey(settle((ObjectNode) order.path("expression"), text), text),
                (SyntaxTrees.is(order, "DESCENDING") ? "DESC" : "ASC")
                        + (order.path("null_order").asText().equals("NULLS FIRST") ? " NULLS FIRST" : " NULLS LAST"));
    }

    private ObjectNode onlyItem(String text, String suffix) {
        JsonNode select = statement("SELECT ", text, suffix);
        if (select.path("select_list").size() != 1 || !select.path("modifiers").isEmpty()) {
            throw notOneExpression(text);
        }
        return (ObjectNode) select.at("/select_list/0");
    }

    private JsonNode statement(String prefix, String text, String suffix) {
        if (text.contains("${")) {
            throw refusal(text, NOT_FOR_SQL);
        }
        List<ObjectNode> statements;
        try {
            statements = trees.parse(prefix + text + "\n" + suffix);
        } catch (QueryError error) {
            throw refusal(text, error.getMessage() + "." + hint(text));
        }
        if (bareSelect == null) {
            bareSelect = clauses(trees.parse("SELECT 1").get(0));
        }
        if (statements.size() != 1 || !clauses(statements.get(0)).equals(bareSelect)) {
            throw notOneExpression(text);
        }
        return statements.get(0);
    }

    private static String hint(String text) {
        return text.chars().filter(c -> c == '(').count()
                        == text.chars().filter(c -> c == ')').count()
                ? ""
                : " Its parentheses do not match. In a YAML list written as [a, b], quote an item that holds a comma.";
    }

    /** All of a SELECT but its items and modifiers. */
    private static JsonNode clauses(ObjectNode select) {
        return select.objectNode().<ObjectNode>setAll(select).remove(List.of("select_list", "modifiers"));
    }

    /** An item with a parameter is named as it was written, and not by the value. */
    private Parsed settle(ObjectNode tree, String text) {
        Optional<String> alias = Optional.of(tree.path("alias").asText()).filter(name -> !name.isEmpty());
        for (String function : tree.findValuesAsText("function_name")) {
            if (Functions.PER_CONNECTION.contains(Sql.fold(function))) {
                throw refusal(text, function + "() would give a different answer in each task.");
            }
        }
        Parsed written = new Parsed(tree, print(tree.put("alias", "")), alias);
        List<ObjectNode> uses = SyntaxTrees.all(tree, node -> SyntaxTrees.is(node, "VALUE_PARAMETER"));
        if (uses.isEmpty()) {
            return written;
        }
        for (ObjectNode use : uses) {
            String name = use.path("identifier").asText();
            String value = parameters.get(name);
            if (value == null) {
                throw refusal(
                        text,
                        "the parameter $" + name
                                + " is not declared. Add it to spec.parameters, or give it with --param.");
            }
            ObjectNode constant = (ObjectNode)
                    trees.parse("SELECT " + Sql.literal(value)).get(0).at("/select_list/0");
            constant.set("alias", use.path("alias"));
            use.removeAll().setAll(constant);
        }
        return new Parsed(
                tree, print(tree), written.contains("STAR") ? alias : alias.or(() -> Optional.of(written.sql())));
    }

    private String print(JsonNode tree) {
        return SyntaxTrees.is(tree, "COLUMN_REF")
                ? Sql.path(SyntaxTrees.texts(tree.path("column_names")))
                : trees.print(tree);
    }

    /** A collation is invisible in a column's type, so later steps would not know of it. */
    private static void checkCollation(JsonNode tree, String text) {
        Predicate<JsonNode> compares = node -> node.path("type").asText().startsWith("COMPARE_")
                || SyntaxTrees.is(node, "ORDER_MODIFIER")
                || COLLATING_FUNCTIONS.contains(node.path("function_name").asText());
        if (SyntaxTrees.outermost(tree, compares.or(node -> SyntaxTrees.is(node, "COLLATE"))).stream()
                .anyMatch(compares.negate())) {
            throw refusal(
                    text,
                    "a column cannot keep its COLLATE for later steps. Put that in their keys and"
                            + " comparisons, or use lower(x), strip_accents(x) or icu_sort_key(x, 'de').");
        }
    }

    private static Parsed requireKey(Parsed key, String text) {
        if (SyntaxTrees.is(key.tree(), "VALUE_CONSTANT") || SyntaxTrees.is(key.tree(), "POSITIONAL_REFERENCE")) {
            throw JobFailure.invalidJob("`" + key.sql() + "` is a constant or a position. Name the column instead.");
        }
        if (SyntaxTrees.is(key.tree(), "STAR")) {
            throw refusal(text, "one value for each row is needed here. Use * and COLUMNS in a select step.");
        }
        return key;
    }

    private static JobFailure notOneExpression(String text) {
        return refusal(text, "this is not one expression. Write one to an item, or the whole query in a sql step.");
    }

    private static JobFailure refusal(String text, String cause) {
        return JobFailure.invalidJob("in `" + text.strip() + "`: " + cause);
    }
}
