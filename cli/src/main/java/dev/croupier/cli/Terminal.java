package dev.croupier.cli;

import java.io.PrintStream;

/**
 * Where a command prints: results on {@code out}, progress and failures on {@code err}.
 *
 * @param redraws whether {@code err} is a screen, on which lines can be replaced
 */
public record Terminal(PrintStream out, PrintStream err, boolean redraws) {}
