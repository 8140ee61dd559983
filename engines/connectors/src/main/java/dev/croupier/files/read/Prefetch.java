package dev.croupier.files.read;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/** Fetches a little of each of many files a few at a time, since an object store is slow to answer but not to serve. */
final class Prefetch {
    private static final int AHEAD = 16;

    private Prefetch() {}

    /** Runs {@code fetch} for each index on other threads, and {@code use} on this one, in order. */
    static <T> void inOrder(int count, IntFunction<T> fetch, ObjIntConsumer<T> use) {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            Deque<CompletableFuture<T>> pending = new ArrayDeque<>();
            for (int index = 0; index < count; index++) {
                while (pending.size() < Math.min(AHEAD, count - index)) {
                    int ahead = index + pending.size();
                    pending.add(CompletableFuture.supplyAsync(() -> fetch.apply(ahead), threads));
                }
                use.accept(pending.remove().join(), index);
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            threads.shutdownNow();
        }
    }
}
