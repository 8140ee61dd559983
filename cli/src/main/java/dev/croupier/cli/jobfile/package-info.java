/** Reads a job file as strictly as a cluster would, and says on which line it is wrong. */
@NullMarked
package dev.croupier.cli.jobfile;

import org.jspecify.annotations.NullMarked;
