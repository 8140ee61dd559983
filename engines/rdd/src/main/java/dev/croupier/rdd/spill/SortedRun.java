package dev.croupier.rdd.spill;

import dev.croupier.rdd.records.BlockBuilder;
import dev.croupier.rdd.records.BlockReader;
import dev.croupier.rdd.records.Cursor;
import dev.croupier.rdd.records.Entry;
import dev.croupier.storage.BlockStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Entries in the spill file, in the order in which they were added. Several runs may be written at a time. */
final class SortedRun {
    private record Extent(long start, long end) {}

    private final SpillFile file;
    private final List<Extent> extents = new ArrayList<>();
    private @Nullable BlockBuilder block;

    SortedRun(SpillFile file) {
        this.file = file;
    }

    static SortedRun of(Cursor entries, SpillFile file) {
        SortedRun run = new SortedRun(file);
        for (Entry entry; (entry = entries.next()) != null; ) {
            run.add(entry);
        }
        run.finish();
        return run;
    }

    void add(Entry entry) {
        if (block == null) {
            block = new BlockBuilder(true);
        }
        if (block.add(entry)) {
            write(block.take());
        }
    }

    /** Writes what is buffered, and frees the buffer. */
    void finish() {
        if (block != null && !block.isEmpty()) {
            write(block.take());
        }
        block = null;
    }

    Cursor read() {
        finish();
        return new BlockReader(new Bytes(), true);
    }

    private void write(byte[] bytes) {
        Cursor.checkNotCancelled();
        long start = file.append(bytes);
        int last = extents.size() - 1;
        if (last >= 0 && extents.get(last).end() == start) {
            extents.set(last, new Extent(extents.get(last).start(), start + bytes.length));
        } else {
            extents.add(new Extent(start, start + bytes.length));
        }
    }

    private final class Bytes extends BlockStream {
        private final Iterator<Extent> rest = extents.iterator();
        private long position;
        private long end;

        @Override
        public int read(byte[] target, int offset, int most) throws IOException {
            if (position == end) {
                if (!rest.hasNext()) {
                    return -1;
                }
                Extent extent = rest.next();
                position = extent.start();
                end = extent.end();
            }
            int count = (int) Math.min(most, end - position);
            file.read(position, target, offset, count);
            position += count;
            return count;
        }
    }
}
