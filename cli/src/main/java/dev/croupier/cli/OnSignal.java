package dev.croupier.cli;

import java.util.concurrent.CompletableFuture;

/** Until this is closed, SIGINT, SIGTERM or SIGHUP runs an action, and the JVM then waits for the closing. */
final class OnSignal implements AutoCloseable {
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final Thread hook;

    OnSignal(Runnable action) {
        hook = new Thread(
                () -> {
                    action.run();
                    closed.join();
                },
                "on-signal");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        closed.complete(true);
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException e) {
            // The signal has come, and the hook is running.
        }
    }
}
