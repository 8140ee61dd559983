/** Sorting, combining and grouping within a task's share of memory. */
@NullMarked
package dev.croupier.rdd.spill;

import org.jspecify.annotations.NullMarked;
