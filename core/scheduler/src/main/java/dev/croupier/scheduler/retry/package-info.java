/** Decides whether a task that did not succeed is tried again. */
@NullMarked
package dev.croupier.scheduler.retry;

import org.jspecify.annotations.NullMarked;
