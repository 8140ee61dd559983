package dev.croupier.sql.expression;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Turns what a user wrote into one expression that means the same in every task: parameters are constants, the clock is
 * pinned, deep values fail cleanly, and whatever cannot be made so is refused. Only the tree goes on, so no
 * text can reach past its own item.
 */
public final class ExpressionParser {
    private static final Set<String> COLLATING_FUNCTIONS = Set.of("~~", "!~~", "contains", "starts_with", "prefix");

    private final SyntaxTrees trees;
    private final Map<String, String> parameters;
    private final JobClock clock;
    private final Predicate<String> isColumn;
    private final JsonNode bareSelect;

    public ExpressionParser(Session session, Map<String, String> parameters, Instant now) {
        this.trees = new SyntaxTrees(session);
        this.parameters = parameters;
        this.clock = new JobClock(now);
        this.isColumn = name -> false;
        this.bareSelect = clauses(trees.parse("SELECT 1").at("/statements/0/node"));
    }

    private ExpressionParser(ExpressionParser other, Predicate<String> isColumn) {
        this.trees = other.trees;
        this.parameters = other.parameters;
        this.clock = other.clock;
        this.isColumn = isColumn;
        this.bareSelect = other.bareSelect;
    }

    /** A parser for expressions over the columns that {@code isColumn} knows. */
    public ExpressionParser over(Predicate<String> isColumn) {
        return new ExpressionParser(this, isColumn);
    }

    /** An item of a select list, with no window function. */
    public Expression item(String text) {
        refusePasting(text);
        return withoutWindows(settle(onlyItem(text, ""), text), text);
    }

    /** An item of a select list that may use the window {@code w}, which is written out in the result. */
    public Expression windowItem(String text, String definition) {
        refusePasting(text);
        return settle(onlyItem(text, "WINDOW w AS (" + definition + ")"), text);
    }

    /** One value for each row: no star and no unnest. */
    public Expression value(String text) {
        return requireValue(item(text), text);
    }

    /** A value with no name: neither the user's, nor the one that an item with a parameter or the clock is given. */
    public Expression condition(String text) {
        Expression value = value(text);
        if (onlyItem(text, "").alias().isPresent()) {
            throw refusal(text, "a condition has no name. Is an operator missing?");
        }
        return value.withAlias("");
    }

    public Ordering ordering(String text) {
        refusePasting(text);
        JsonNode select = statement("SELECT 1 ORDER BY ", text, "");
        JsonNode orders = select.at("/modifiers/0/orders");
        if (select.path("modifiers").size() != 1 || orders.size() != 1) {
            throw notOneExpression(text);
        }
        JsonNode order = orders.get(0);
        Expression key = settle(new Expression((ObjectNode) order.path("expression"), trees), text);
        return new Ordering(
                requireValue(withoutWindows(key, text), text),
                order.path("type").asText().equals("DESCENDING"),
                order.path("null_order").asText().equals("NULLS FIRST"));
    }

    public Expression column(String name) {
        return new Expression(trees.column(name), trees);
    }

    /** SQL that the planner wrote. */
    public Expression own(String sql) {
        return onlyItem(sql, "");
    }

    private Expression onlyItem(String text, String suffix) {
        JsonNode select = statement("SELECT ", text, suffix);
        if (select.path("select_list").size() != 1 || !select.path("modifiers").isEmpty()) {
            throw notOneExpression(text);
        }
        return new Expression((ObjectNode) select.at("/select_list/0"), trees);
    }

    private JsonNode statement(String prefix, String text, String suffix) {
        JsonNode answer = trees.parse(prefix + text + "\n" + suffix);
        if (answer.path("error").asBoolean()) {
            throw refusal(text, answer.path("error_message").asText() + "." + hint(text));
        }
        JsonNode select = answer.at("/statements/0/node");
        if (answer.path("statements").size() != 1 || !clauses(select).equals(bareSelect)) {
            throw notOneExpression(text);
        }
        return select;
    }

    private static void refusePasting(String text) {
        if (text.contains("${")) {
            throw refusal(text, "${name} is for paths. In SQL write $name, which is text: for example $day::DATE.");
        }
    }

    private static String hint(String text) {
        return text.chars().filter(c -> c == '(').count()
                        == text.chars().filter(c -> c == ')').count()
                ? ""
                : " Its parentheses do not match. In a YAML list written as [a, b], quote an item that holds a comma.";
    }

    /** All of a SELECT but its items and modifiers. */
    private static JsonNode clauses(JsonNode select) {
        return select instanceof ObjectNode object
                ? object.deepCopy().remove(List.of("select_list", "modifiers"))
                : select;
    }

    private Expression settle(Expression written, String text) {
        written.nodes().forEach(node -> check(node, text));
        checkCollation(written, text);
        if (!written.contains(
                node -> node.is("PARAMETER") || clock.pin(node, isColumn).isPresent() || DeepValues.recursesIn(node))) {
            return written;
        }
        Expression settled = DeepValues.guard(pinClock(written.replace(node -> bind(node, text))), this::own);
        boolean keepsName = written.alias().isPresent() || written.contains(node -> node.is("STAR"));
        return keepsName ? settled : settled.withAlias(written.column().orElse(written.sql()));
    }

    private Expression pinClock(Expression expression) {
        return expression.replace(node -> clock.pin(node, isColumn).map(sql -> pinClock(own(sql))));
    }

    private Optional<Expression> bind(Expression node, String text) {
        if (!node.is("PARAMETER")) {
            return Optional.empty();
        }
        String name = node.field("identifier").asText();
        String value = parameters.get(name);
        if (value == null) {
            throw refusal(text, "the parameter $" + name + " is not declared. Add it to spec.parameters.");
        }
        return Optional.of(own(Sql.literal(value)));
    }

    private static void check(Expression node, String text) {
        if (node.is("SUBQUERY")) {
            throw refusal(
                    text,
                    "a subquery would see only one task's rows. Compute it with an aggregate step and bring it in with"
                            + " a join step (type semi, anti or cross).");
        }
        if (Functions.PER_CONNECTION.contains(node.function())) {
            throw refusal(text, node.function() + "() would give a different answer in each task.");
        }
        if (node.field("export_state").asBoolean()) {
            throw refusal(text, "EXPORT_STATE cannot be used in a job.");
        }
    }

    /** A collation is invisible in a column's type, so it may not outlive the comparison that uses it. */
    private static void checkCollation(Expression node, String text) {
        if (node.is("COLLATE")) {
            throw refusal(
                    text,
                    "COLLATE can be used only inside a comparison, since a shuffle would lose it. For a key or a column"
                            + " use lower(x), strip_accents(x) or icu_sort_key(x, 'de').");
        }
        boolean compares = node.type().startsWith("COMPARE_") || COLLATING_FUNCTIONS.contains(node.function());
        if (!compares) {
            node.children().forEach(child -> checkCollation(child, text));
        }
    }

    private static Expression withoutWindows(Expression expression, String text) {
        if (expression.contains(node -> node.is("WINDOW"))) {
            throw refusal(text, "a window function would see only one task's rows here. Use a window step.");
        }
        return expression;
    }

    private static Expression requireValue(Expression expression, String text) {
        if (expression.contains(node -> node.is("STAR")) || Functions.unnests(expression)) {
            throw refusal(text, "one value for each row is needed here. Use *, COLUMNS and unnest in a select step.");
        }
        return expression;
    }

    private static JobFailure notOneExpression(String text) {
        return refusal(text, "this is not one expression. Write one to an item, and each clause as a step of its own.");
    }

    private static JobFailure refusal(String text, String cause) {
        return JobFailure.invalidJob("in `" + text.strip() + "`: " + cause);
    }
}
