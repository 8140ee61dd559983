package dev.croupier.scheduler;

/** What one attempt at one map wrote, and where. */
public record MapOutputId(String shuffleId, int mapIndex, String attemptId, String volumeId) {}
