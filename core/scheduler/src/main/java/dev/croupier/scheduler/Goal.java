package dev.croupier.scheduler;

import java.util.List;

/** What an action asks for. */
public sealed interface Goal {
    /** A result from each of these partitions of the node at index {@code node}. */
    record Results(int node, List<Integer> partitions, boolean mayRunInDriver) implements Goal {}

    /** All the outputs of these shuffles, at one moment. */
    record Shuffles(List<String> shuffleIds) implements Goal {}
}
