package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.CteNode;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.RepartitionNode;
import dev.croupier.planner.algebra.ScanNode;
import dev.croupier.planner.algebra.StageNode;
import java.util.List;
import java.util.Optional;

/** Which rows every task may compute for itself, with no stage before it. */
final class Broadcasts {
    /** Each file or segment costs a task time and buffers, however small it is. */
    private static final int MOST_PIECES = 32;

    private Broadcasts() {}

    /**
     * That pays if they are only read, or come from a tiny input, and the tasks run more or less at once.
     *
     * @param probe the rows that they are joined with, if those can run yet
     */
    static boolean isCheap(Planning planning, PlanNode tree, Optional<Fragment> probe) {
        List<PlanNode> nodes = tree.nodes();
        if (tree instanceof StageNode || !nodes.stream().allMatch(Broadcasts::mayRunWhole)) {
            return false;
        }
        Sizing sizing = planning.sizing();
        long tiny = sizing.policy().smallestPartitionBytes();
        boolean pays = !sizing.isFrugal()
                && probe.map(sizing::waves).orElse(1) <= 2
                && (tree instanceof ScanNode || planning.inputBytes(tree) <= tiny)
                && planning.pieces(tree) <= MOST_PIECES
                && nodes.stream().allMatch(node -> planning.isLight(node, tiny));
        return sizing.policy().makes(Choice.INLINE, pays);
    }

    /** All tasks must get the same rows, and a step that asks for partitions must get them. */
    private static boolean mayRunWhole(PlanNode node) {
        return Functions.isRepeatable(node)
                && !(node instanceof CteNode || node instanceof RepartitionNode)
                && !(node instanceof JoinNode join && join.shuffled())
                && (node.origin().partitions() == null || node instanceof StageNode);
    }
}
