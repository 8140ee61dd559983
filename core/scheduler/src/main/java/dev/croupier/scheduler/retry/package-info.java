/** Decides whether a task that did not succeed is tried again. */
@org.jspecify.annotations.NullMarked
package dev.croupier.scheduler.retry;
