/** Rewrites of a plan that hold whatever the size of its data. */
@org.jspecify.annotations.NullMarked
package dev.croupier.planner.rules;
