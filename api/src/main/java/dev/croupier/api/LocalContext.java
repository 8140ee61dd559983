package dev.croupier.api;

import java.util.ServiceLoader;

/**
 * A {@link JobContext} for unit tests. It really serializes functions and shuffles records, and runs each task once, on
 * the calling thread. Its paths are this machine's own, absolute or from the working directory.
 */
public interface LocalContext extends JobContext, AutoCloseable {
    /** How the engine, which is a test dependency, makes itself known. Programs have no use for it. */
    interface Provider {
        LocalContext create();
    }

    /** Starts a context, which must be closed. */
    static LocalContext create() {
        return ServiceLoader.load(Provider.class)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "LocalContext needs the test dependency dev.croupier:croupier-executor-image"))
                .create();
    }

    /** Stops the context, and removes its shuffle files. */
    @Override
    void close();
}
