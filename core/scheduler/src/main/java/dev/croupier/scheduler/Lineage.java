package dev.croupier.scheduler;

import java.util.List;

/** The datasets behind one action, as its driver describes them. Nothing in it is trusted until it has been walked. */
public record Lineage(List<Node> nodes, List<Shuffle> shuffles) {
    /**
     * A dataset.
     *
     * @param narrowParents indexes of nodes
     * @param shuffleParents ids of shuffles
     */
    public record Node(
            String name,
            String callSite,
            int partitions,
            List<Integer> narrowParents,
            List<String> shuffleParents,
            List<String> choices,
            Hints hints) {}

    /** A shuffle, with one map for each partition of the node at index {@code node}. */
    public record Shuffle(ShuffleSpec handle, int node) {}
}
