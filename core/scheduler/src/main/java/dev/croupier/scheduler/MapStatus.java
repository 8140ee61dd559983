package dev.croupier.scheduler;

/**
 * A whole map output.
 *
 * @param digest the same for two attempts only if they wrote the same buckets
 */
public record MapStatus(MapOutputId id, long bytes, long records, String digest) {}
