/** A job's executors: how many, how large, and which task goes where. */
@NullMarked
package dev.croupier.coordinator.executors;

import org.jspecify.annotations.NullMarked;
