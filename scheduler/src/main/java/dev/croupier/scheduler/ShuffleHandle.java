package dev.croupier.scheduler;

/** A shuffle's fingerprint and shape. */
public record ShuffleHandle(String id, int maps, int buckets) {}
