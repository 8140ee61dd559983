package dev.croupier.rdd.spill;

import dev.croupier.rdd.records.Codec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The memory and the spill file that all the sorters and combiners of one task share. When they hold too much between
 * them the largest spills, even one that is being read, so a task stays within its limit however many it chains.
 */
public final class Workspace implements AutoCloseable {
    /** Something that holds memory, and can give all of it up. */
    abstract static class Holder {
        private long held;

        abstract void spill();
    }

    private final long limit;
    private final Codec codec;
    private final SpillFile file;
    private final Pages pages = new Pages();
    private final Set<Holder> holders = new LinkedHashSet<>();
    private long used;
    private boolean spilling;

    public Workspace(long limit, Codec codec, Path folder) {
        this.limit = limit;
        this.codec = codec;
        file = new SpillFile(folder.resolve("spill"));
    }

    public long spilledBytes() {
        return file.length();
    }

    /** Throws what the spill file has thrown, if anything: records were then lost, whoever caught it. */
    public void checkSound() throws IOException {
        file.checkSound();
    }

    @Override
    public void close() throws IOException {
        holders.clear();
        pages.close();
        file.close();
    }

    long limit() {
        return limit;
    }

    Codec codec() {
        return codec;
    }

    Pages pages() {
        return pages;
    }

    SpillFile file() {
        return file;
    }

    /** Any holder, this one too, may have spilled when this returns. */
    void grow(Holder holder, long bytes) {
        if (holder.held == 0) {
            holders.add(holder);
        }
        holder.held += bytes;
        used += bytes;
        if (used > limit && !spilling) {
            spilling = true;
            try {
                while (used > limit) {
                    Holder largest = Collections.max(holders, Comparator.comparingLong(each -> each.held));
                    release(largest);
                    largest.spill();
                }
            } finally {
                spilling = false;
            }
        }
    }

    void release(Holder holder) {
        used -= holder.held;
        holder.held = 0;
        holders.remove(holder);
    }
}
