package dev.croupier.scheduler;

import java.util.List;

/** What an action asks for. */
public sealed interface Goal {
    /** A result from each of these partitions of the node at index {@code node}. */
    record RunTasks(int node, List<Integer> partitions, boolean mayRunInDriver) implements Goal {}

    /** Only that these shuffles exist. */
    record Materialize(List<String> shuffleIds) implements Goal {}
}
