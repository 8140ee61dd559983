package dev.croupier.cli.copy;

import java.io.IOException;

/**
 * A copy, by the rules of {@code cp -RL}. It arrives in a hidden folder, and is renamed into place only when all of it
 * is there. It is never merged into a job's output, whose rows would then count twice.
 */
public sealed interface Transfer permits Upload, Download {
    String claim();

    CopyTotals run(Shell shell) throws IOException, InterruptedException;
}
