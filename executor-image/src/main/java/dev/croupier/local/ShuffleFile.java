package dev.croupier.local;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.shuffle.ShuffleReader;
import dev.croupier.shuffle.ShuffleWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** All the map outputs of one shuffle, one after another in one file. */
final class ShuffleFile implements ShuffleWriter {
    private record Segment(int map, long start, long end) {}

    private final Path file;
    private final NavigableMap<Integer, List<Segment>> buckets = new TreeMap<>();
    private int map;
    private long size;
    private long records;

    ShuffleFile(Path folder) throws IOException {
        file = Files.createTempFile(folder, "shuffle-", "");
    }

    @Override
    public void addSegment(int bucket, InputStream content) throws IOException {
        long start = size;
        try (OutputStream out = Files.newOutputStream(file, CREATE, APPEND)) {
            size += content.transferTo(out);
        }
        buckets.computeIfAbsent(bucket, unused -> new ArrayList<>()).add(new Segment(map, start, size));
    }

    @Override
    public void addRecords(long count) {
        records += count;
    }

    /** What is written from now on is the next map's. */
    void endMap() {
        map++;
    }

    ShuffleSizes sizes(int bucketCount) {
        long[] bytes = new long[bucketCount];
        buckets.forEach(
                (bucket, segments) -> segments.forEach(segment -> bytes[bucket] += segment.end() - segment.start()));
        return ShuffleSizes.of(bytes, size, records);
    }

    ShuffleReader.Segments read(int from, int to, int fromMap, int toMap) throws IOException {
        Iterator<Segment> segments = buckets.subMap(from, to).values().stream()
                .flatMap(List::stream)
                .filter(segment -> segment.map() >= fromMap && segment.map() < toMap)
                .sorted(Comparator.comparingLong(Segment::start))
                .iterator();
        FileChannel channel = FileChannel.open(file);
        return new ShuffleReader.Segments() {
            @Override
            public @Nullable InputStream next() {
                return segments.hasNext() ? new SegmentStream(channel, segments.next()) : null;
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    private static final class SegmentStream extends InputStream {
        private final FileChannel channel;
        private final long end;
        private long position;

        SegmentStream(FileChannel channel, Segment segment) {
            this.channel = channel;
            position = segment.start();
            end = segment.end();
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (position == end && length > 0) {
                return -1;
            }
            int count = channel.read(ByteBuffer.wrap(bytes, offset, (int) Math.min(length, end - position)), position);
            position += count;
            return count;
        }
    }
}
