package dev.croupier.cli.copy;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** Runs commands in the root folder of a claim. */
public interface Shell {
    Command exec(List<String> words) throws IOException, InterruptedException;

    /** A running command. Closing it ends its input, and drops its output. */
    interface Command extends AutoCloseable {
        OutputStream input();

        InputStream output();

        /** Waits for the end, and throws what the command said on standard error unless it succeeded. */
        void await() throws IOException, InterruptedException;

        @Override
        void close();
    }
}
