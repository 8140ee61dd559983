/** Runs a job on this machine, with threads or child JVMs in place of pods. */
@org.jspecify.annotations.NullMarked
package dev.croupier.cli.local;
