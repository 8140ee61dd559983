package dev.croupier.planner.bind;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croupier.planner.algebra.AggregateNode;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Constants;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.FilterNode;
import dev.croupier.planner.algebra.FunctionCall;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.LimitNode;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.OrderedMaps;
import dev.croupier.planner.algebra.Ordering;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.SortNode;
import dev.croupier.planner.algebra.UnnestNode;
import dev.croupier.planner.algebra.WindowCall;
import dev.croupier.planner.algebra.WindowNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Stacks the operators of one exported SELECT on its FROM clause, in the order in which SQL applies them. */
final class ExportedSelect {
    private final Binding binding;
    private final Origin origin;
    private final ExportedExpressions expressions;
    private PlanNode node;

    ExportedSelect(Binding binding, ExportedExpressions expressions, PlanNode from) {
        this.binding = binding;
        this.origin = binding.origin();
        this.expressions = expressions;
        this.node = from;
    }

    ExportedQuery.Rows read(JsonNode select) {
        sample(select.path("sample"));
        node = FilterNode.of(origin, node, expressions.conjuncts(select.path("where_clause")));
        aggregate(select);
        windows(find(select, part -> part.has("partitions")));
        unnest(find(select, part -> part.path("function_name").asText().equals("unnest")));
        List<Attribute> columns = project(expressions.all(select.path("select_list")));
        List<Ordering> orderings = new ArrayList<>();
        modifier(select, "ORDER").ifPresent(order -> orderings.addAll(orderings(order.path("orders"))));
        modifier(select, "DISTINCT")
                .ifPresent(distinct -> distinct(distinct.path("distinct_on_targets"), columns, orderings));
        if (!orderings.isEmpty()) {
            node = new SortNode(origin, node, orderings);
        }
        modifier(select, "LIMIT").ifPresent(this::limit);
        return new ExportedQuery.Rows(node, columns);
    }

    /** For a set operation, which the export gives no modifier but a limit. */
    ExportedQuery.Rows limited(JsonNode operation, List<Attribute> columns) {
        for (JsonNode modifier : operation.path("modifiers")) {
            if (!SyntaxTrees.is(modifier, "LIMIT_MODIFIER")) {
                throw Binding.unknown(
                        "a set operation that has a " + modifier.path("type").asText());
            }
            limit(modifier);
        }
        return new ExportedQuery.Rows(node, columns);
    }

    private static Optional<JsonNode> modifier(JsonNode select, String kind) {
        return StreamSupport.stream(select.path("modifiers").spliterator(), false)
                .filter(modifier -> SyntaxTrees.is(modifier, kind + "_MODIFIER"))
                .findFirst();
    }

    /** The different calls of one kind in the select list and the modifiers. */
    private static List<JsonNode> find(JsonNode select, Predicate<JsonNode> kind) {
        return Stream.of(select.path("select_list"), select.path("modifiers"))
                .flatMap(part -> SyntaxTrees.outermost(part, kind).stream())
                .map(ExportedExpressions::withoutAlias)
                .distinct()
                .toList();
    }

    /** With no seed, any fair sample is right. A count of rows is the top of a random order. */
    private void sample(JsonNode sample) {
        if (!sample.isObject()) {
            return;
        }
        JsonNode size = sample.path("sample_size").path("value");
        Expression draw = Operation.call("random");
        if (sample.path("is_percentage").asBoolean()) {
            Expression share = Operation.constant(Double.toString(size.asDouble() / 100));
            node = new FilterNode(origin, node, List.of(Operation.of("COMPARE_LESSTHAN", "(? < ?)", draw, share)));
        } else {
            Ordering random = Ordering.ascending(project(List.of(draw)).get(0));
            node = new LimitNode(origin, new SortNode(origin, node, List.of(random)), size.asLong(), 0, false);
        }
    }

    /** With grouping sets each key is a copy, since two that are the same column may be in different sets. */
    private void aggregate(JsonNode select) {
        List<JsonNode> calls = find(
                select,
                part -> SyntaxTrees.is(part, "GROUPING_FUNCTION")
                        || (SyntaxTrees.is(part, "FUNCTION")
                                && Functions.AGGREGATES.contains(
                                        part.path("function_name").asText())));
        if (calls.isEmpty() && select.path("group_sets").isEmpty()) {
            return;
        }
        List<JsonNode> groups = new ArrayList<>();
        select.path("group_expressions").forEach(groups::add);
        List<Attribute> keys = project(expressions.all(groups));
        if (select.path("group_sets").size() > 1) {
            Map<Attribute, Expression> copies = new LinkedHashMap<>();
            keys.forEach(key -> copies.put(binding.builder().like(key), key));
            node = ProjectNode.of(origin, node, copies);
            keys = List.copyOf(copies.keySet());
        }
        List<List<Attribute>> sets = new ArrayList<>();
        for (JsonNode set : select.path("group_sets")) {
            Set<Attribute> members = new LinkedHashSet<>();
            for (JsonNode index : set) {
                members.add(keys.get(index.asInt()));
            }
            sets.add(List.copyOf(members));
        }
        // The arguments of an aggregate are values of the rows, and those of GROUPING are keys.
        Map<JsonNode, FunctionCall> read = OrderedMaps.of(calls, expressions::call);
        Map<Expression, Attribute> arguments = arguments(read.values());
        expressions.computed(groups, keys);
        read.replaceAll((json, call) -> call.name().equals(FunctionCall.GROUPING)
                ? expressions.call(json)
                : call.with(
                        call.mode(),
                        call.arguments().stream()
                                .map(each -> arguments.containsKey(each) ? arguments.get(each) : each)
                                .toList()));
        Map<Attribute, FunctionCall> aggregates = binding.attributesFor(
                List.copyOf(read.values()),
                call -> call.name().equals(FunctionCall.GROUPING) ? "CAST(0 AS BIGINT)" : call.sql(Binding::name),
                FunctionCall::name,
                FunctionCall::expressions);
        expressions.computed(calls, aggregates.keySet());
        node = new AggregateNode(
                origin, node, sets.isEmpty() ? List.of(List.of()) : sets, aggregates, AggregateNode.Phase.SINGLE);
    }

    /** Computes the arguments that vary beforehand, so that their types are known. */
    private Map<Expression, Attribute> arguments(Collection<FunctionCall> calls) {
        List<Expression> values = calls.stream()
                .filter(call -> call.orderings().isEmpty() && !call.name().equals(FunctionCall.GROUPING))
                .flatMap(call -> call.arguments().stream())
                .filter(argument -> !argument.references().isEmpty() && !Functions.isVolatile(argument))
                .distinct()
                .toList();
        Iterator<Attribute> attributes = project(values).iterator();
        return OrderedMaps.of(values, value -> attributes.next());
    }

    /** One operator for each window. Those with fewer partition keys come first, as their shuffle may serve the others. */
    private void windows(List<JsonNode> calls) {
        Map<List<JsonNode>, List<JsonNode>> byWindow = new LinkedHashMap<>();
        calls.stream()
                .sorted(Comparator.comparingInt(call -> call.path("partitions").isEmpty()
                        ? Integer.MAX_VALUE
                        : call.path("partitions").size()))
                .forEach(call -> byWindow.computeIfAbsent(
                                List.of(call.path("partitions"), call.path("orders")), window -> new ArrayList<>())
                        .add(call));
        byWindow.forEach((window, own) -> {
            List<Attribute> partitionBy = project(expressions.all(window.get(0)));
            List<Ordering> orderBy = orderings(window.get(1));
            List<Expression> keys = Ordering.keys(orderBy);
            Map<Attribute, WindowCall> functions = binding.attributesFor(
                    own.stream().map(expressions::windowCall).toList(),
                    call -> call.sql(List.of(), orderBy, Binding::name),
                    call -> call.function().name(),
                    call -> Stream.of(call.function().expressions(), keys, List.of(call.frame()))
                            .flatMap(List::stream)
                            .toList());
            expressions.computed(own, functions.keySet());
            node = WindowNode.of(origin, node, partitionBy, orderBy, functions);
        });
    }

    private void unnest(List<JsonNode> calls) {
        if (!calls.isEmpty()) {
            Map<Attribute, Expression> lists = binding.attributesFor(
                    calls.stream()
                            .map(call -> expressions.read(call.at("/arguments/0/expression")))
                            .toList(),
                    list -> "unnest(" + list.sql(Binding::name) + ")",
                    list -> "element",
                    List::of);
            expressions.computed(calls, lists.keySet());
            node = new UnnestNode(origin, node, lists);
        }
    }

    private void distinct(JsonNode targets, List<Attribute> columns, List<Ordering> orderings) {
        List<Attribute> keys = targets.isEmpty() ? columns : project(expressions.all(targets));
        if (keys.containsAll(columns) && keys.containsAll(Expression.references(Ordering.keys(orderings)))) {
            node = AggregateNode.of(origin, node, keys, Map.of());
        } else {
            Attribute place = binding.builder().attribute("row_number", "BIGINT");
            node = new WindowNode(origin, node, keys, orderings, Map.of(place, WindowCall.ROW_NUMBER));
            node = new FilterNode(origin, node, List.of(Operation.atMost(place, 1)));
        }
    }

    private void limit(JsonNode limit) {
        node = new LimitNode(
                origin, node, count(limit.path("limit"), LimitNode.ALL), count(limit.path("offset"), 0), false);
    }

    private long count(JsonNode constant, long otherwise) {
        return constant.isObject()
                ? Constants.number(expressions.read(constant))
                        .map(BigDecimal::longValueExact)
                        .orElse(otherwise)
                : otherwise;
    }

    private List<Ordering> orderings(JsonNode orders) {
        List<Ordering> orderings = expressions.orderings(orders);
        Iterator<Attribute> keys = project(Ordering.keys(orderings)).iterator();
        return orderings.stream().map(ordering -> ordering.withKey(keys.next())).toList();
    }

    /** An attribute for each value. One that is an attribute already needs no operator. */
    private List<Attribute> project(List<Expression> values) {
        Map<Attribute, Expression> assignments = binding.attributesFor(
                values.stream().filter(value -> !(value instanceof Attribute)).toList(),
                value -> value.sql(Binding::name),
                value -> value.references().stream()
                        .findFirst()
                        .map(Attribute::name)
                        .orElse("value"),
                List::of);
        assignments.replaceAll(ExportedSelect::withoutCollation);
        node = ProjectNode.of(origin, node, assignments);
        Iterator<Attribute> computed = assignments.keySet().iterator();
        return values.stream()
                .map(value -> value instanceof Attribute attribute ? attribute : computed.next())
                .toList();
    }

    /**
     * A collation does not show in a type, and would reach later operators unless a shuffle came between. The export
     * restates it wherever it counts.
     */
    private static Expression withoutCollation(Attribute attribute, Expression value) {
        return attribute.type().equals("VARCHAR") && value.contains(part -> part.is("COLLATE"))
                ? Operation.call("decode", Operation.call("encode", value))
                : value;
    }
}
