package dev.croupier.planner.exchange;

import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A part of the plan after a round has looked at it.
 *
 * @param node with a {@link StageNode} in the place of each part that the round runs
 * @param ready the operators that can run now, or nothing if they wait for a stage or a sample
 */
record Planned(PlanNode node, Optional<Fragment> ready) {
    Planned(PlanNode node, Fragment fragment) {
        this(node, Optional.of(fragment));
    }

    static Planned waiting(PlanNode node) {
        return new Planned(node, Optional.empty());
    }

    boolean waits() {
        return ready.isEmpty();
    }

    Fragment fragment() {
        return ready.orElseThrow();
    }

    int partitions() {
        return fragment().partitions();
    }

    /** With a node on top that works on each partition by itself. */
    Planned then(PlanNode parent) {
        return new Planned(parent.withInput(node), ready.map(fragment -> fragment.then(parent)));
    }

    Planned noting(List<String> choices) {
        return new Planned(node, ready.map(fragment -> fragment.noting(choices)));
    }

    /** With something to say of a step that takes these rows. */
    Planned noting(Origin taker, List<String> choices) {
        return choices.isEmpty()
                ? this
                : new Planned(
                        node,
                        fragment().then(new ProjectNode(taker, node, Map.of())).noting(choices));
    }
}
