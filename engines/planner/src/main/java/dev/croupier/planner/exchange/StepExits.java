package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.InputNode;
import dev.croupier.planner.algebra.LimitNode;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.SortNode;
import dev.croupier.planner.task.ScanInput;
import dev.croupier.planner.task.StepLabel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The operators of a fragment whose rows are counted: the reads of tables, and the last of each other step. */
final class StepExits {
    private final Set<PlanNode> exits = Collections.newSetFromMap(new IdentityHashMap<>());

    /** What tells apart the places in which each step has been named. */
    private final Map<StepLabel, List<Object>> places = new HashMap<>();

    StepExits(Fragment fragment) {
        fragment.branches().forEach(branch -> find(branch.root(), Set.of(), false));
    }

    /** Whether a node is one. That is said once, since the branches of a union share what is broadcast to them. */
    boolean take(PlanNode node) {
        return exits.remove(node);
    }

    /** The name of an exit. Each branch of a union has a copy of the operators above it, and those count as one. */
    String name(PlanNode exit) {
        Object place = exit instanceof InputNode
                ? new Object()
                : exit.produced().isEmpty() ? exit.expressions() : Set.copyOf(exit.produced());
        List<Object> known = places.computeIfAbsent(exit.origin().step(), step -> new ArrayList<>());
        if (!known.contains(place)) {
            known.add(place);
        }
        int number = known.indexOf(place) + 1;
        return exit.origin().step() + (number == 1 ? "" : " #" + number);
    }

    static boolean isInEveryTask(PlanNode tree) {
        return tree.nodes().stream()
                .allMatch(node ->
                        !(node instanceof InputNode leaf) || leaf.input().isWhole());
    }

    /** Nothing is counted between a sort and its limit, which would make DuckDB sort all rows to keep a few. */
    private void find(PlanNode node, Set<StepLabel> above, boolean underLimit) {
        if (node instanceof InputNode leaf) {
            if (leaf.input() instanceof ScanInput) {
                exits.add(leaf);
            }
            return;
        }
        StepLabel step = node.origin().step();
        Set<StepLabel> steps = new HashSet<>(above);
        if (steps.add(step) && step.computesRows() && !(underLimit && isSort(node))) {
            exits.add(node);
        }
        boolean limited = node instanceof LimitNode || (underLimit && node instanceof ProjectNode);
        node.inputs().forEach(input -> find(input, steps, limited));
    }

    private static boolean isSort(PlanNode node) {
        return node instanceof SortNode || (node instanceof ProjectNode project && isSort(project.input()));
    }
}
