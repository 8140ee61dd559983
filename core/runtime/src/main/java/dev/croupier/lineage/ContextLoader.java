package dev.croupier.lineage;

import org.jspecify.annotations.Nullable;

/** Changes the current thread's context class loader until it is closed. */
public final class ContextLoader implements AutoCloseable {
    private final @Nullable ClassLoader before = Thread.currentThread().getContextClassLoader();

    private ContextLoader() {}

    public static ContextLoader use(ClassLoader loader) {
        ContextLoader scope = new ContextLoader();
        Thread.currentThread().setContextClassLoader(loader);
        return scope;
    }

    @Override
    public void close() {
        Thread.currentThread().setContextClassLoader(before);
    }
}
