package dev.croupier.rdd.spill;

import dev.croupier.rdd.records.BlockBuilder;
import dev.croupier.rdd.records.BlockFormat;
import dev.croupier.rdd.records.Cursor;
import dev.croupier.rdd.records.Entry;
import org.jspecify.annotations.Nullable;

/** Orders entries by bucket. Each bucket fills a block of its own, so only whole blocks are sorted and spilled. */
public final class BucketSorter extends Workspace.Holder {
    private final Workspace workspace;
    private final Sorter blocks;
    private final BlockFormat format = new BlockFormat();
    private final @Nullable BlockBuilder[] open;

    public BucketSorter(int buckets, Workspace workspace) {
        this.workspace = workspace;
        blocks = new Sorter(workspace);
        open = new BlockBuilder[buckets];
    }

    public void add(int bucket, Entry entry) {
        BlockBuilder block = open[bucket];
        if (block == null) {
            block = new BlockBuilder(false, format);
            open[bucket] = block;
        }
        int before = block.capacity();
        boolean full = block.add(entry);
        if (block.capacity() > before) {
            workspace.grow(this, block.capacity() - before);
        }
        if (full) {
            end(bucket, block);
        }
    }

    /** Ends the adding. Each entry has a block as its value, and the bucket as its prefix. */
    public Cursor sortedBlocks() {
        spill();
        return blocks.sorted();
    }

    @Override
    void spill() {
        workspace.release(this);
        for (int bucket = 0; bucket < open.length; bucket++) {
            BlockBuilder block = open[bucket];
            if (block != null) {
                open[bucket] = null;
                end(bucket, block);
            }
        }
    }

    private void end(int bucket, BlockBuilder block) {
        if (!block.isEmpty()) {
            blocks.add(block.takeAsValue().withPrefix(bucket));
        }
    }
}
