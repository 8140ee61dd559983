package dev.croupier.sql;

import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Plans each node once, for the columns that all its users together need, so that its shuffles are shared too. */
final class PhysicalPlan {
    /** A shared node's SQL is repeated for each user. Past this length it is stored instead, lest it double and double. */
    private static final int LONGEST_REPEATED_SQL = 20_000;

    private final Planner planner;
    private final Map<StepNode, Integer> uses;
    private final Map<StepNode, Set<String>> needed = new HashMap<>();
    private final Map<StepNode, Relation> planned = new HashMap<>();

    PhysicalPlan(List<StepNode> ends, Planner planner) {
        this.planner = planner;
        this.uses = StepNode.uses(ends);
        List<StepNode> usersFirst = new ArrayList<>(uses.keySet());
        Collections.reverse(usersFirst);
        for (StepNode node : usersFirst) {
            for (int input = 0; input < node.inputs().size(); input++) {
                needed(node.inputs().get(input)).addAll(node.verb().needs(input, needed(node)));
            }
        }
        Doubts.refuse(uses.keySet(), this::needed);
    }

    /** Planning runs the stages whose sizes, or samples, it goes by. */
    Relation relation(StepNode node) {
        Relation relation = planned.get(node);
        if (relation == null) {
            List<Relation> inputs = node.inputs().stream().map(this::relation).toList();
            relation = StepFailures.at(node.step(), () -> plan(node, inputs));
            planned.put(node, relation);
        }
        return relation;
    }

    private Relation plan(StepNode node, List<Relation> inputs) {
        Planner own = planner.forNode(List.copyOf(uses.keySet()).indexOf(node) + 1);
        Relation relation = node.verb().plan(own, node.step(), inputs, needed(node));
        long length = relation.pipeline().branches().stream()
                .mapToLong(branch -> branch.sql().length())
                .sum();
        boolean store = uses.getOrDefault(node, 0) > 1 && (!relation.repeatable() || length > LONGEST_REPEATED_SQL);
        return store ? own.materialize(node.step(), relation, needed(node)) : relation;
    }

    private Set<String> needed(StepNode node) {
        return needed.computeIfAbsent(node, unused -> new TreeSet<>());
    }
}
