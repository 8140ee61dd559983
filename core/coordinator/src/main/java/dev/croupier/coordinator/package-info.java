/** Serves each job's scheduler to its pods over gRPC, and decides which pods the job wants. */
@NullMarked
package dev.croupier.coordinator;

import org.jspecify.annotations.NullMarked;
