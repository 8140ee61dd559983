package dev.croupier.rdd;

import dev.croupier.rdd.records.BlockReader;
import dev.croupier.rdd.records.Cursor;
import dev.croupier.rdd.records.Entry;
import dev.croupier.rdd.spill.BucketSorter;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.write.ShuffleWriter;
import dev.croupier.storage.BlockStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A map task's output. A bucket is one segment: the names of its records' classes, a {@link HashWitness}, and the records. */
final class Buckets {
    private final Task task;
    private final BucketSorter sorter;
    private long records;
    private byte @Nullable [] witness;

    Buckets(int count, Task task) {
        this.task = task;
        sorter = new BucketSorter(count, task.workspace());
    }

    /** The entries of one bucket, from each map in turn. */
    static Cursor fetch(ShuffleHandle shuffle, int bucket, Task task) {
        ShuffleReader.Segments segments = task.own(task.context().shuffles().read(shuffle, bucket, bucket + 1));
        BlockReader blocks = new BlockReader(InputStream.nullInputStream(), false);
        return () -> {
            Entry entry;
            while ((entry = blocks.next()) == null) {
                InputStream segment = Calls.unchecked(() -> Optional.ofNullable(segments.next()))
                        .orElse(null);
                if (segment == null) {
                    task.close(segments);
                    return null;
                }
                task.codec().classes().learn(segment);
                blocks.continueWith(segment);
                HashWitness.check(Objects.requireNonNull(blocks.next()), task.codec());
            }
            return entry;
        };
    }

    void add(int bucket, @Nullable Object key, @Nullable Object value) {
        records++;
        sorter.add(bucket, task.codec().encode(key, value));
    }

    /** Takes the first key that was partitioned by its hash as the witness. */
    void noteHashed(@Nullable Object key) {
        if (witness == null && key != null) {
            witness = HashWitness.of(key).toBlock(task.codec());
        }
    }

    void writeTo(ShuffleWriter writer) throws IOException {
        Blocks blocks = new Blocks(sorter.sortedBlocks());
        ByteArrayOutputStream head = new ByteArrayOutputStream();
        head.write(task.codec().classes().toBytes());
        head.write(witness == null ? HashWitness.NONE.toBlock(task.codec()) : witness);
        while (blocks.entry != null) {
            blocks.bucket = blocks.entry.prefix();
            writer.addSegment(
                    (int) blocks.bucket, new SequenceInputStream(new ByteArrayInputStream(head.toByteArray()), blocks));
        }
        writer.addRecords(records, 0);
    }

    /** The blocks of the current bucket. */
    private static final class Blocks extends BlockStream {
        private final Cursor sorted;
        private @Nullable Entry entry;
        private int position;
        private long bucket;

        Blocks(Cursor sorted) {
            this.sorted = sorted;
            entry = sorted.next();
        }

        @Override
        public int read(byte[] target, int offset, int most) {
            if (entry == null || entry.prefix() != bucket) {
                return -1;
            }
            int count = entry.copyValue(position, target, offset, most);
            position += count;
            if (position == entry.valueLength()) {
                entry = sorted.next();
                position = 0;
            }
            return count;
        }
    }
}
