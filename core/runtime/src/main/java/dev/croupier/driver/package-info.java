/** Runs a job's program, submits its actions, and collects their results. */
@NullMarked
package dev.croupier.driver;

import org.jspecify.annotations.NullMarked;
