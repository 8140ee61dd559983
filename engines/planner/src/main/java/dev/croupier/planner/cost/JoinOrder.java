package dev.croupier.planner.cost;

import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.JoinKind;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.Predicates;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Orders inner, semi and anti joins greedily: next comes the one that gives the fewest rows. The order in which they
 * were written only breaks ties.
 */
public final class JoinOrder {
    /** A conjunct that is not part of a join yet. */
    private record Open(Origin origin, Expression conjunct, Set<Attribute> references) {}

    /** Some of the relations, joined. */
    private record Component(PlanNode node, Set<Attribute> output) {
        Component(PlanNode node) {
            this(node, node.output());
        }
    }

    /** A join that could come next, and what to do if it does. */
    private record Candidate(double rows, Runnable choose) {}

    private final Estimator estimator;
    private final Origin top;
    private final List<Component> components = new ArrayList<>();
    private final List<Open> conjuncts = new ArrayList<>();

    /** The semi and anti joins, whose left sides are still to be chosen. */
    private final List<JoinNode> filters = new ArrayList<>();

    private JoinOrder(Estimator estimator, Origin top) {
        this.estimator = estimator;
        this.top = top;
    }

    /** Reorders the joins at the top of a tree, and leaves what is below them as it is. */
    public static PlanNode reorder(PlanNode node, Estimator estimator) {
        if (!(node instanceof JoinNode join) || !join.isOpen()) {
            return node;
        }
        if (!mayMove(join)) {
            return join.mapInputs(input -> reorder(input, estimator));
        }
        JoinOrder order = new JoinOrder(estimator, join.origin());
        order.flatten(join);
        while (order.components.size() > 1 || !order.filters.isEmpty()) {
            order.best().choose().run();
        }
        return order.components.get(0).node();
    }

    private static boolean mayMove(JoinNode join) {
        return (join.kind() == JoinKind.INNER || join.kind() == JoinKind.SEMI || join.kind() == JoinKind.ANTI)
                && join.isOpen()
                && Functions.isRepeatable(join);
    }

    /** A conjunct that can fail stays after the joins of earlier steps, which may remove the rows that it fails on. */
    private void flatten(JoinNode join) {
        boolean safe = join.conjuncts().stream().allMatch(Predicates::onlyCompares);
        for (PlanNode input : join.visibleInputs()) {
            if (input instanceof JoinNode below
                    && mayMove(below)
                    && (safe || below.origin().equals(join.origin()))) {
                flatten(below);
            } else {
                components.add(new Component(reorder(input, estimator)));
            }
        }
        if (join.kind() == JoinKind.INNER) {
            join.conjuncts()
                    .forEach(conjunct -> conjuncts.add(new Open(join.origin(), conjunct, conjunct.references())));
        } else {
            filters.add((JoinNode) join.withInputs(List.of(join.left(), reorder(join.right(), estimator))));
        }
    }

    private Candidate best() {
        Map<Attribute, Integer> owners = new HashMap<>();
        for (int i = 0; i < components.size(); i++) {
            for (Attribute attribute : components.get(i).output()) {
                owners.put(attribute, i);
            }
        }
        List<Candidate> candidates = new ArrayList<>();
        for (JoinNode filter : filters) {
            List<Integer> over = owners(Expression.references(filter.conjuncts()), owners);
            if (over.size() <= 1) {
                candidates.add(filtering(filter, over.isEmpty() ? 0 : over.get(0)));
            }
        }
        Set<List<Integer>> pairs = new LinkedHashSet<>();
        conjuncts.forEach(open -> pairs.add(owners(open.references(), owners)));
        for (List<Integer> pair : pairs) {
            if (pair.size() == 2) {
                candidates.add(joining(components.get(pair.get(0)), components.get(pair.get(1))));
            }
        }
        if (candidates.isEmpty()) {
            List<Component> bySize = components.stream()
                    .sorted(Comparator.comparingDouble(this::rows))
                    .toList();
            return joining(bySize.get(0), bySize.get(1));
        }
        return Collections.min(candidates, Comparator.comparingDouble(Candidate::rows));
    }

    private static List<Integer> owners(Set<Attribute> attributes, Map<Attribute, Integer> owners) {
        Set<Integer> found = new TreeSet<>();
        for (Attribute attribute : attributes) {
            Integer owner = owners.get(attribute);
            if (owner != null) {
                found.add(owner);
            }
        }
        return List.copyOf(found);
    }

    private Candidate filtering(JoinNode filter, int component) {
        PlanNode joined = filter.withInputs(List.of(components.get(component).node(), filter.right()));
        return new Candidate(estimator.of(joined).rows(), () -> {
            filters.remove(filter);
            components.set(component, new Component(joined));
        });
    }

    /** The side with more rows is on the left, where it probes. Conjuncts that are no keys make no join cheaper. */
    private Candidate joining(Component one, Component other) {
        boolean inOrder = rows(one) >= rows(other);
        Component left = inOrder ? one : other;
        Component right = inOrder ? other : one;
        List<Open> own = new ArrayList<>();
        List<JoinNode.Equality> keys = new ArrayList<>();
        for (Open open : conjuncts) {
            if (open.references().stream()
                    .allMatch(each ->
                            one.output().contains(each) || other.output().contains(each))) {
                own.add(open);
                JoinNode.Equality.of(open.conjunct(), left.output(), right.output())
                        .ifPresent(keys::add);
            }
        }
        return new Candidate(JoinEstimates.pairs(keys, estimator.of(left.node()), estimator.of(right.node())), () -> {
            conjuncts.removeAll(own);
            components.remove(one);
            components.remove(other);
            components.add(new Component(new JoinNode(
                    own.isEmpty() ? top : own.get(own.size() - 1).origin(),
                    JoinKind.INNER,
                    left.node(),
                    right.node(),
                    own.stream().map(Open::conjunct).toList())));
        });
    }

    private double rows(Component component) {
        return estimator.of(component.node()).rows();
    }
}
