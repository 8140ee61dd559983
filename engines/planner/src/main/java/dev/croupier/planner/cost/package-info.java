/** Estimates of rows and bytes, and the order of joins that follows from them. No result depends on either. */
@org.jspecify.annotations.NullMarked
package dev.croupier.planner.cost;
