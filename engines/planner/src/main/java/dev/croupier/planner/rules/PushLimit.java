package dev.croupier.planner.rules;

import dev.croupier.planner.algebra.LimitNode;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.SortNode;

/** Moves a limit below projections, so that it meets a sort there and each task keeps only its top rows. */
final class PushLimit {
    private PushLimit() {}

    static PlanNode apply(PlanNode node) {
        if (node instanceof LimitNode limit && limit.input() instanceof ProjectNode project && isOverSort(project)) {
            return project.withInput(apply(limit.withInput(project.input())));
        }
        return node;
    }

    private static boolean isOverSort(PlanNode node) {
        return node instanceof SortNode || (node instanceof ProjectNode project && isOverSort(project.input()));
    }
}
