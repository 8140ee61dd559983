package dev.croupier.planner.batch;

import dev.croupier.duckdb.Vector;
import dev.croupier.shuffle.write.ShuffleWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Holds a map task's rows until they are a run, sorts those by bucket, and writes each bucket's as batches. Within a
 * bucket the rows keep their order.
 */
public final class BatchWriter {
    /** About the most that a batch decodes to, so that wide rows come in short vectors. */
    static final int BATCH_BYTES = 1 << 20;

    /** A run with this much for each bucket is read quickly, and the smaller it is, the more of it stays in the cache. */
    private static final long RUN_BYTES_FOR_A_BUCKET = 1 << 20;

    /** For its bucket, and its place in the spare column, with the room by which both grow. */
    private static final int SORTING_BYTES_OF_A_ROW = 20;

    private final ShuffleWriter writer;
    private final BlockOutput out;
    private final int buckets;
    private final long runBytes;
    private final List<ColumnBuffer> columns = new ArrayList<>();
    private int[] bucketOfRow = new int[0];
    private int rows;
    private long bytes;

    /** @param memory about the most of the heap that rows may fill, with the room by which their arrays grow */
    public BatchWriter(ShuffleWriter writer, int buckets, long memory) {
        this.writer = writer;
        this.buckets = buckets;
        out = new BlockOutput(writer);
        runBytes = Math.min(memory / 2, RUN_BYTES_FOR_A_BUCKET * (buckets + 1));
    }

    /** Takes the first rows of some vectors, and the bucket of each. */
    public void add(List<Vector> vectors, int count, int[] bucketOfEach) throws IOException {
        if (columns.isEmpty()) {
            Longs spare = new Longs();
            vectors.forEach(vector -> columns.add(ColumnBuffer.of(vector.layout(), spare)));
        }
        for (int column = 0; column < columns.size(); column++) {
            columns.get(column).open(vectors.get(column), count);
        }
        append(0, count, bucketOfEach);
    }

    /** Writes the rows that are held. */
    public void flush() throws IOException {
        int[] ends = sort();
        int batchRows = (int) Math.max(1, Math.min(Vector.CAPACITY, (long) BATCH_BYTES * rows / Math.max(1, bytes)));
        for (int bucket = 0, start = 0; bucket < buckets; start = ends[bucket++]) {
            out.startBucket(bucket);
            for (int from = start; from < ends[bucket]; from += batchRows) {
                writeBatch(from, Math.min(ends[bucket], from + batchRows));
            }
            out.flush();
        }
        writer.addRecords(rows, bytes);
        columns.forEach(ColumnBuffer::clear);
        rows = 0;
        bytes = 0;
    }

    private void append(int from, int to, int[] bucketOfEach) throws IOException {
        long more = 0;
        for (ColumnBuffer column : columns) {
            more += column.bytes(from, to);
        }
        if (more > runBytes / 2 && to - from > 1) {
            append(from, (from + to) / 2, bucketOfEach);
            append((from + to) / 2, to, bucketOfEach);
            return;
        }
        if (rows > 0 && bytes + more + (long) SORTING_BYTES_OF_A_ROW * rows > runBytes) {
            flush();
        }
        columns.forEach(column -> column.append(from, to));
        if (rows + to - from > bucketOfRow.length) {
            bucketOfRow = Arrays.copyOf(bucketOfRow, 2 * rows + to - from);
        }
        System.arraycopy(bucketOfEach, from, bucketOfRow, rows, to - from);
        rows += to - from;
        bytes += more;
    }

    /** A counting sort, one column at a time. Returns where each bucket ends. */
    private int[] sort() {
        if (buckets == 1) {
            return new int[] {rows};
        }
        int[] places = bucketOfRow;
        int[] next = new int[buckets + 1];
        for (int row = 0; row < rows; row++) {
            next[places[row] + 1]++;
        }
        for (int bucket = 1; bucket < buckets; bucket++) {
            next[bucket] += next[bucket - 1];
        }
        for (int row = 0; row < rows; row++) {
            places[row] = next[places[row]]++;
        }
        columns.forEach(column -> column.move(places));
        return next;
    }

    private void writeBatch(int from, int to) throws IOException {
        out.putVarint(to - from);
        for (ColumnBuffer column : columns) {
            column.write(from, to, out);
        }
    }
}
