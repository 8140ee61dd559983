/** Creates the jobs of each ScheduledShuffleJob: a pure planner, and the reconciler that carries out its plans. */
@NullMarked
package dev.croupier.operator.schedule;

import org.jspecify.annotations.NullMarked;
