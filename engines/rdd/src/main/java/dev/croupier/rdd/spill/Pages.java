package dev.croupier.rdd.spill;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The pages of one task's sorters. A page lives long enough to be promoted, so new ones for each task would be copied by
 * the collector and then fill the old generation. Those of ended tasks are therefore used again. They are held weakly,
 * and so take no memory that anything else could need.
 */
final class Pages implements AutoCloseable {
    static final int FULL_SIZE = 256 << 10;

    private static final Queue<WeakReference<byte[]>> SPARE = new ConcurrentLinkedQueue<>();

    private final List<WeakReference<byte[]>> taken = new ArrayList<>();
    private final Thread owner = Thread.currentThread();
    private volatile boolean shared;
    private volatile boolean closed;

    /**
     * Comes before each use of a page. A function may hand its iterator to a thread that outlives the task, so pages
     * that another thread has used are never given back.
     */
    void beforeUse() {
        if (Thread.currentThread() != owner) {
            shared = true;
        }
        if (closed) {
            throw new IllegalStateException("a partition's iterator was used after its task had ended");
        }
    }

    /** A page of that size, which may hold any bytes. */
    byte[] take(int size) {
        if (size != FULL_SIZE) {
            return new byte[size];
        }
        byte[] page = null;
        for (WeakReference<byte[]> spare; page == null && (spare = SPARE.poll()) != null; ) {
            page = spare.get();
        }
        if (page == null) {
            page = new byte[size];
        }
        taken.add(new WeakReference<>(page));
        return page;
    }

    /** No page is given back before this, since an entry may still be read from a sorter that has spilled. */
    @Override
    public void close() {
        closed = true;
        if (!shared) {
            SPARE.addAll(taken);
            taken.clear();
        }
    }
}
