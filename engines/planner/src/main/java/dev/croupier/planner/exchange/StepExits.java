package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.InputNode;
import dev.croupier.planner.algebra.LimitNode;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.SortNode;
import dev.croupier.planner.task.ScanInput;
import dev.croupier.planner.task.StepLabel;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;

/** The operators of a fragment whose rows are counted: the reads of tables, and the last of each other step. */
final class StepExits {
    private final Set<PlanNode> exits = Collections.newSetFromMap(new IdentityHashMap<>());

    StepExits(Fragment fragment) {
        fragment.branches().forEach(branch -> find(branch.root(), Set.of(), false));
    }

    /** Whether a node is one. That is said once, since the branches of a union share what is broadcast to them. */
    boolean take(PlanNode node) {
        return exits.remove(node);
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
