/** The DAGScheduler: ids and counts only, with no clock, thread or network, so that any run can be replayed. */
@org.jspecify.annotations.NullMarked
package dev.croupier.scheduler;
