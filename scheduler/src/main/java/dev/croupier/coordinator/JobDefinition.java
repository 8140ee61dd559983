package dev.croupier.coordinator;

import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.protocol.JobIdentity;
import java.time.Instant;

/**
 * What a job is opened with.
 *
 * @param startTime the status's start time, and the instant that {@code now()} means
 */
public record JobDefinition(JobIdentity identity, String name, ShuffleJobSpec spec, Instant startTime) {}
