package dev.croupier.sql;

import dev.croupier.duckdb.Sql;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Predicates;
import dev.croupier.sql.task.StepLabel;
import dev.croupier.sql.verbs.Filter;
import dev.croupier.sql.verbs.Limit;
import dev.croupier.sql.verbs.Read;
import dev.croupier.sql.verbs.ReadRejects;
import dev.croupier.sql.verbs.Select;
import dev.croupier.sql.verbs.Show;
import dev.croupier.sql.verbs.Sort;
import dev.croupier.sql.verbs.Verb;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Moves filters towards the reads, and so before the shuffles, and tells a sort when only its first rows are used.
 * Nothing moves into a shared node, whose other users need all its rows. A read is not shared: each user
 * gets its own, with its own files and columns.
 */
final class Optimizer {
    /** A conjunct on its way upstream, over the columns of the node that it has reached. */
    private record Moving(StepLabel step, Expression condition, Set<String> columns) {}

    private final Map<StepNode, Integer> uses;
    private final Map<StepNode, StepNode> rewrittenShared = new HashMap<>();

    private Optimizer(List<StepNode> ends) {
        this.uses = StepNode.uses(ends);
    }

    static List<StepNode> optimize(List<StepNode> ends) {
        Optimizer optimizer = new Optimizer(ends);
        List<StepNode> rewritten =
                ends.stream().map(end -> optimizer.rewrite(end, List.of())).toList();
        List<Read> reads = StepNode.uses(rewritten).keySet().stream()
                .map(StepNode::verb)
                .filter(Read.class::isInstance)
                .map(Read.class::cast)
                .toList();
        return rewritten.stream().map(end -> pruneRejects(end, reads)).toList();
    }

    private static StepNode pruneRejects(StepNode end, List<Read> reads) {
        StepNode input = end.inputs().get(0);
        return input.verb() instanceof ReadRejects rejects
                ? new StepNode(
                        end.step(), end.verb(), List.of(new StepNode(input.step(), rejects.among(reads), List.of())))
                : end;
    }

    /** A node with the rows of {@code node} that pass the conditions. */
    private StepNode rewrite(StepNode node, List<Moving> conditions) {
        if (uses.getOrDefault(node, 0) == 1 || node.verb() instanceof Read) {
            return pushThrough(node, conditions);
        }
        StepNode shared = rewrittenShared.get(node);
        if (shared == null) {
            shared = pushThrough(node, List.of());
            rewrittenShared.put(node, shared);
        }
        return filtered(shared, conditions);
    }

    private StepNode pushThrough(StepNode node, List<Moving> conditions) {
        if (node.verb() instanceof Filter filter) {
            return dissolve(node, filter, conditions);
        }
        List<Moving> staying = new ArrayList<>(conditions);
        List<StepNode> inputs = new ArrayList<>();
        for (StepNode input : node.inputs()) {
            List<Moving> taken = new ArrayList<>();
            for (Moving moving : conditions) {
                translate(moving, node, inputs.size()).ifPresent(translated -> {
                    taken.add(translated);
                    staying.remove(moving);
                });
            }
            inputs.add(rewrite(input, taken));
        }
        if (node.verb() instanceof Limit limit) {
            inputs.set(0, top(inputs.get(0), limit.rows()));
        } else if (node.verb() instanceof Show show) {
            inputs.set(0, top(inputs.get(0), show.rows()));
        }
        return filtered(new StepNode(node.step(), node.verb(), inputs), staying);
    }

    private StepNode dissolve(StepNode node, Filter filter, List<Moving> later) {
        List<Moving> moving = new ArrayList<>();
        List<Expression> fixed = new ArrayList<>();
        for (Expression conjunct : filter.conjuncts()) {
            Predicates.plainColumns(conjunct, node.schema())
                    .filter(columns -> !columns.isEmpty() && Predicates.onlyCompares(conjunct))
                    .ifPresentOrElse(
                            columns -> moving.add(new Moving(node.step(), conjunct, columns)),
                            () -> fixed.add(conjunct));
        }
        moving.addAll(later);
        StepNode input = rewrite(node.inputs().get(0), moving);
        return fixed.isEmpty() ? input : filter(node.step(), fixed, input);
    }

    private static Optional<Moving> translate(Moving moving, StepNode node, int input) {
        Map<String, String> names = new HashMap<>();
        for (String column : moving.columns()) {
            Optional<String> name = node.verb().filterColumn(input, column);
            if (name.isEmpty()) {
                return Optional.empty();
            }
            names.put(Sql.fold(column), name.get());
        }
        Expression renamed = moving.condition().renameColumns(name -> names.getOrDefault(Sql.fold(name), name));
        return Optional.of(new Moving(moving.step(), renamed, Set.copyOf(names.values())));
    }

    private StepNode filtered(StepNode node, List<Moving> conditions) {
        Map<StepLabel, List<Expression>> bySteps = new LinkedHashMap<>();
        conditions.forEach(moving -> bySteps.computeIfAbsent(moving.step(), step -> new ArrayList<>())
                .add(moving.condition()));
        StepNode result = node;
        for (Map.Entry<StepLabel, List<Expression>> entry : bySteps.entrySet()) {
            result = filter(entry.getKey(), entry.getValue(), result);
        }
        return result;
    }

    private StepNode filter(StepLabel step, List<Expression> conjuncts, StepNode input) {
        StepNode informed = changeUpstream(
                input,
                verb -> verb instanceof Filter,
                verb -> verb instanceof Read read ? read.under(conjuncts) : verb);
        return new StepNode(step, new Filter(input.schema(), conjuncts), List.of(informed));
    }

    private StepNode top(StepNode node, long rows) {
        return changeUpstream(
                node,
                verb -> verb instanceof Select select && !select.projection().unnests(),
                verb -> verb instanceof Sort sort ? sort.top(rows) : verb);
    }

    /** Changes the first verb upstream that {@code passes} does not hold for, unless a shared node is met. */
    private StepNode changeUpstream(StepNode node, Predicate<Verb> passes, UnaryOperator<Verb> change) {
        if (rewrittenShared.containsValue(node)) {
            return node;
        }
        return passes.test(node.verb())
                ? new StepNode(
                        node.step(),
                        node.verb(),
                        List.of(changeUpstream(node.inputs().get(0), passes, change)))
                : new StepNode(node.step(), change.apply(node.verb()), node.inputs());
    }
}
