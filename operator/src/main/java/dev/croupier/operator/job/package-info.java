/** Reconciles a ShuffleJob: opens it in the coordinator, creates its pods and claims, and stores its status. */
@org.jspecify.annotations.NullMarked
package dev.croupier.operator.job;
