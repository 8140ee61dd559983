/** Serves each job to its pods over gRPC. */
@NullMarked
package dev.croupier.coordinator;

import org.jspecify.annotations.NullMarked;
