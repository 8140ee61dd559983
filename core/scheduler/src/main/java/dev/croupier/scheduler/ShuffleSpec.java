package dev.croupier.scheduler;

/** A shuffle's fingerprint and shape. */
public record ShuffleSpec(String id, int maps, int buckets) {}
