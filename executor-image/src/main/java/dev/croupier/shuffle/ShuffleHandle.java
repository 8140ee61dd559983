package dev.croupier.shuffle;

import java.io.Serializable;

/** Names a shuffle within a job, and gives its shape. */
public record ShuffleHandle(String id, int maps, int buckets) implements Serializable {}
