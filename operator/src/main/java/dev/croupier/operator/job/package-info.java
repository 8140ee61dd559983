/** Reconciles a ShuffleJob: opens it in the coordinator, creates its pods and claims, and stores its status. */
@NullMarked
package dev.croupier.operator.job;

import org.jspecify.annotations.NullMarked;
