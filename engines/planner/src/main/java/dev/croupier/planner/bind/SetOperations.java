package dev.croupier.planner.bind;

import static java.util.stream.Collectors.joining;

import dev.croupier.planner.algebra.AggregateNode;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.JoinKind;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.UnionNode;
import dev.croupier.planner.algebra.WindowCall;
import dev.croupier.planner.algebra.WindowNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** UNION ALL is an operator. The other set operations are joins and aggregates, in which NULL equals NULL. */
final class SetOperations {
    private SetOperations() {}

    static ExportedQuery.Rows of(String kind, boolean all, List<ExportedQuery.Rows> inputs, Binding binding) {
        ExportedQuery.Rows result = switch (kind) {
            case "UNION" -> union(inputs, binding);
            case "EXCEPT", "INTERSECT" ->
                inputs.stream()
                        .reduce((left, right) -> filter(
                                kind.equals("EXCEPT") ? JoinKind.ANTI : JoinKind.SEMI, all, left, right, binding))
                        .orElseThrow();
            default -> throw Binding.unknown(kind);
        };
        return all
                ? result
                : new ExportedQuery.Rows(
                        AggregateNode.of(binding.origin(), result.node(), result.columns(), Map.of()),
                        result.columns());
    }

    private static ExportedQuery.Rows union(List<ExportedQuery.Rows> given, Binding binding) {
        List<ExportedQuery.Rows> inputs = alike(given, binding);
        Map<Attribute, List<Attribute>> columns = new LinkedHashMap<>();
        for (Attribute first : inputs.get(0).columns()) {
            int index = columns.size();
            columns.put(
                    binding.builder().like(first),
                    inputs.stream().map(input -> input.columns().get(index)).toList());
        }
        List<PlanNode> nodes = inputs.stream().map(ExportedQuery.Rows::node).toList();
        return new ExportedQuery.Rows(new UnionNode(binding.origin(), nodes, columns), List.copyOf(columns.keySet()));
    }

    /** With ALL, the second of two equal rows matches only the second of the other side. */
    private static ExportedQuery.Rows filter(
            JoinKind kind, boolean all, ExportedQuery.Rows one, ExportedQuery.Rows other, Binding binding) {
        List<ExportedQuery.Rows> sides = alike(List.of(one, other), binding);
        ExportedQuery.Rows left = all ? numbered(sides.get(0), binding) : sides.get(0);
        ExportedQuery.Rows right = all ? numbered(sides.get(1), binding) : sides.get(1);
        List<Expression> conjuncts = IntStream.range(0, left.columns().size())
                .<Expression>mapToObj(i -> Operation.notDistinct(
                        left.columns().get(i), right.columns().get(i)))
                .toList();
        return new ExportedQuery.Rows(
                new JoinNode(binding.origin(), kind, left.node(), right.node(), conjuncts),
                sides.get(0).columns());
    }

    private static ExportedQuery.Rows numbered(ExportedQuery.Rows rows, Binding binding) {
        Attribute copy = binding.builder().attribute("copy", "BIGINT");
        return new ExportedQuery.Rows(
                new WindowNode(
                        binding.origin(), rows.node(), rows.columns(), List.of(), Map.of(copy, WindowCall.ROW_NUMBER)),
                Stream.concat(rows.columns().stream(), Stream.of(copy)).toList());
    }

    /** Gives each column one type in all inputs. The export leaves a bare NULL, for one, to the operation. */
    private static List<ExportedQuery.Rows> alike(List<ExportedQuery.Rows> inputs, Binding binding) {
        List<List<String>> types = inputs.stream()
                .map(input -> input.columns().stream().map(Attribute::type).toList())
                .distinct()
                .toList();
        if (types.size() == 1) {
            return inputs;
        }
        List<Attribute> common = binding.describe(
                inputs.stream().map(input -> Binding.empty(input.columns())).collect(joining(" UNION ALL ")),
                index -> "");
        return inputs.stream().map(input -> cast(input, common, binding)).toList();
    }

    private static ExportedQuery.Rows cast(ExportedQuery.Rows rows, List<Attribute> common, Binding binding) {
        Map<Attribute, Expression> casts = new LinkedHashMap<>();
        List<Attribute> columns = new ArrayList<>();
        for (Attribute own : rows.columns()) {
            String type = common.get(columns.size()).type();
            Attribute column = own.type().equals(type) ? own : binding.builder().attribute(own.name(), type);
            if (!column.equals(own)) {
                casts.put(column, Operation.cast(own, type));
            }
            columns.add(column);
        }
        return new ExportedQuery.Rows(ProjectNode.of(binding.origin(), rows.node(), casts), columns);
    }
}
