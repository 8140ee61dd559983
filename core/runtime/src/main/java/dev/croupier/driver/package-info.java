/** Runs a job's program, submits its actions, and collects their results. */
@org.jspecify.annotations.NullMarked
package dev.croupier.driver;
