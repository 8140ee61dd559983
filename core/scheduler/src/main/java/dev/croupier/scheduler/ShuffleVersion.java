package dev.croupier.scheduler;

/**
 * One state of a shuffle whose outputs all exist.
 *
 * @param version hashes the versions that its maps read and the digests of what they wrote
 * @param epoch hashes which attempts wrote it, so it also changes when an output is recomputed with the same contents
 */
public record ShuffleVersion(String shuffleId, String version, long epoch) {}
