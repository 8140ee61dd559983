/** Sorting, combining and grouping within a task's share of memory. */
@org.jspecify.annotations.NullMarked
package dev.croupier.rdd.spill;
