/** Serves each job to its pods over gRPC. */
@org.jspecify.annotations.NullMarked
package dev.croupier.coordinator;
