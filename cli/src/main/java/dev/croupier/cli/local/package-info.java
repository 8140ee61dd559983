/** Runs a job on this machine, with threads or child JVMs in place of pods. */
@NullMarked
package dev.croupier.cli.local;

import org.jspecify.annotations.NullMarked;
