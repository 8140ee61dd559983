package dev.croupier.scheduler;

/**
 * A whole map output.
 *
 * @param dataBytes what its records take in memory, or 0 if that is not known
 * @param digest the same for two attempts only if they wrote the same buckets
 */
public record MapStatus(MapOutputId id, long bytes, long records, long dataBytes, String digest) {}
