package dev.croupier.scheduler;

import java.util.List;

/** What an action asks for: a result from each of these partitions of the node at index {@code node}. */
public record Goal(int node, List<Integer> partitions, boolean mayRunInDriver) {}
