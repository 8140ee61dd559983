/** Cuts a plan into stages, a round at a time: which rows are shuffled or broadcast, and into how many tasks. */
@org.jspecify.annotations.NullMarked
package dev.croupier.planner.exchange;
