package dev.croupier.api;

import java.util.ServiceLoader;

/** A {@link JobContext} for unit tests. It runs in this JVM, and really serializes functions and shuffles records. */
public interface LocalContext extends JobContext, AutoCloseable {
    /** How the engine, which is a test dependency, makes itself known. Programs have no use for it. */
    interface Provider {
        LocalContext create();
    }

    /** Starts a context, which must be closed. */
    static LocalContext create() {
        return ServiceLoader.load(Provider.class)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("LocalContext needs Croupier's engine on the class path"))
                .create();
    }

    /** Stops the context, and removes its shuffle files. */
    @Override
    void close();
}
