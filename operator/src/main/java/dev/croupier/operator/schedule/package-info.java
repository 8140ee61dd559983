/** Creates the jobs of each ScheduledShuffleJob: a pure planner, and the reconciler that carries out its plans. */
@org.jspecify.annotations.NullMarked
package dev.croupier.operator.schedule;
