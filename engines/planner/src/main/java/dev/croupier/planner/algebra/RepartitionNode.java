package dev.croupier.planner.algebra;

import java.util.List;

/** The same rows in other partitions: by the hash of the keys, or evenly if there are none. */
public record RepartitionNode(Origin origin, PlanNode input, List<Attribute> keys) implements PlanNode {
    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }

    @Override
    public List<Attribute> expressions() {
        return keys;
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new RepartitionNode(origin, inputs.get(0), names.attributes(keys));
    }
}
