/** A job's executors: how many, how large, and which task goes where. */
@org.jspecify.annotations.NullMarked
package dev.croupier.coordinator.executors;
