/** The DAGScheduler: ids and counts only, with no clock, thread or network, so that any run can be replayed. */
@NullMarked
package dev.croupier.scheduler;

import org.jspecify.annotations.NullMarked;
