/** Reads a job file as strictly as a cluster would, and says on which line it is wrong. */
@org.jspecify.annotations.NullMarked
package dev.croupier.cli.jobfile;
