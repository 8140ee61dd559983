package dev.croupier.planner.bind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.duckdb.Sql;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.FunctionCall;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.Ordering;
import dev.croupier.planner.algebra.WindowCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the expressions of one exported SELECT. */
final class ExportedExpressions {
    static final String MARKER = "__mark_join_marker";

    private static final Pattern FRAME_UNIT = Pattern.compile("_(ROWS|RANGE|GROUPS)$");

    private final IdentityHashMap<JsonNode, Templates.Template> templates;

    /** The attribute for each name, as the parts of a column reference. */
    private final Map<List<String>, Attribute> columns;

    /** The keys, aggregates, windows and unnests that an operator has computed by now. */
    private final Map<JsonNode, Attribute> computed = new HashMap<>();

    ExportedExpressions(IdentityHashMap<JsonNode, Templates.Template> templates, Map<List<String>, Attribute> columns) {
        this.templates = templates;
        this.columns = columns;
    }

    /** From now on, these nodes and their equals stand for those attributes. */
    void computed(List<? extends JsonNode> nodes, Collection<Attribute> attributes) {
        Iterator<Attribute> each = attributes.iterator();
        nodes.forEach(node -> computed.put(withoutAlias(node), each.next()));
    }

    Expression read(JsonNode node) {
        Attribute known = computed.isEmpty() ? null : computed.get(withoutAlias(node));
        if (known != null) {
            return known;
        } else if (SyntaxTrees.is(node, "COLUMN_REF")) {
            return column(SyntaxTrees.texts(node.path("column_names")));
        } else if (SyntaxTrees.is(node, "COLLATE") && isBinaryCollation(node)) {
            return read(node.path("child"));
        } else if (SyntaxTrees.is(node, "SUBQUERY")) {
            throw Binding.unknown("a subquery");
        }
        Templates.Template template = requireNonNull(templates.get(node));
        String operator = Templates.isConstant(node)
                ? Operation.CONSTANT
                : node.path(SyntaxTrees.is(node, "FUNCTION") ? "function_name" : "type")
                        .asText();
        return DeepValues.guard(
                new Operation(operator, template.text(), template.inOrder(all(Templates.operands(node)))));
    }

    List<Expression> all(Iterable<? extends JsonNode> nodes) {
        List<Expression> expressions = new ArrayList<>();
        nodes.forEach(node -> expressions.add(read(node)));
        return expressions;
    }

    /** None for a clause that is missing, or always true. */
    List<Expression> conjuncts(JsonNode condition) {
        List<Expression> conjuncts =
                new ArrayList<>(condition.isObject() ? read(condition).conjuncts() : List.of());
        conjuncts.removeIf(each ->
                each.is(Operation.CONSTANT) && each.sql(Attribute::name).matches("(?i)true|CAST\\(true AS BOOLEAN\\)"));
        return conjuncts;
    }

    List<Ordering> orderings(JsonNode orders) {
        List<Ordering> orderings = new ArrayList<>();
        orders.forEach(order -> orderings.add(new Ordering(
                read(order.path("expression")),
                SyntaxTrees.is(order, "DESCENDING"),
                order.path("null_order").asText().equals("NULLS FIRST"))));
        return orderings;
    }

    /** Of an aggregate, a GROUPING or a window function. */
    FunctionCall call(JsonNode node) {
        if (SyntaxTrees.is(node, "GROUPING_FUNCTION")) {
            return FunctionCall.of(FunctionCall.GROUPING).with(FunctionCall.Mode.ALL, all(node.path("children")));
        }
        boolean windowed = node.has("partitions");
        FunctionCall.Mode mode = node.path("distinct").asBoolean()
                ? FunctionCall.Mode.DISTINCT
                : node.path("ignore_nulls").asBoolean() ? FunctionCall.Mode.IGNORE_NULLS : FunctionCall.Mode.ALL;
        List<Expression> arguments = new ArrayList<>();
        node.path("arguments").forEach(argument -> arguments.add(read(argument.path("expression"))));
        return new FunctionCall(
                node.path("function_name").asText(),
                mode,
                arguments,
                orderings(
                        windowed
                                ? node.path("arg_orders")
                                : node.path("order_bys").path("orders")),
                Optional.of(node.path(windowed ? "filter_expr" : "filter"))
                        .filter(JsonNode::isObject)
                        .map(this::read));
    }

    WindowCall windowCall(JsonNode node) {
        String start = node.path("start").asText();
        String end = node.path("end").asText();
        String unit = Stream.of(start, end)
                .flatMap(bound -> FRAME_UNIT.matcher(bound).results())
                .map(match -> match.group(1))
                .findFirst()
                .orElse("ROWS");
        String excluded = node.path("exclude_clause").asText();
        String sql = unit + " BETWEEN " + bound(start) + " AND " + bound(end)
                + (excluded.equals("NO_OTHER") ? "" : " EXCLUDE " + excluded.replace('_', ' '));
        Expression[] offsets = Stream.of(node.path("start_expr"), node.path("end_expr"))
                .filter(JsonNode::isObject)
                .map(this::read)
                .toArray(Expression[]::new);
        return new WindowCall(call(node), WindowCall.frame(sql, offsets));
    }

    static boolean isBinaryCollation(JsonNode collate) {
        return collate.path("collation").asText().equalsIgnoreCase("C");
    }

    static JsonNode withoutAlias(JsonNode node) {
        return node.path("alias").asText().isEmpty()
                ? node
                : JsonNodeFactory.instance
                        .objectNode()
                        .<ObjectNode>setAll((ObjectNode) node)
                        .put("alias", "");
    }

    /** Any other name is the parameter of a lambda. */
    private Expression column(List<String> name) {
        Attribute attribute = columns.get(name);
        return attribute != null ? attribute : new Operation("LAMBDA_PARAMETER", List.of(Sql.path(name)), List.of());
    }

    private static String bound(String kind) {
        return FRAME_UNIT.matcher(kind).replaceFirst("").replace("EXPR", "?").replace('_', ' ');
    }
}
