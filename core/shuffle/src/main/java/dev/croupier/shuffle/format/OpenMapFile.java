package dev.croupier.shuffle.format;

import dev.croupier.proto.MapLocation;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import org.slf4j.LoggerFactory;

/** A {@link MapFile} to read from. It checks every entry that it returns; a task checks the chunks. */
final class OpenMapFile implements AutoCloseable {
    private final FileChannel file;
    private final String attemptId;
    private long[] indexes = new long[0];

    private OpenMapFile(FileChannel file, String attemptId) {
        this.file = file;
        this.attemptId = attemptId;
    }

    static OpenMapFile open(ShuffleVolume volume, String shuffleId, MapLocation output) throws IOException {
        OpenMapFile open;
        try {
            open = new OpenMapFile(
                    FileChannel.open(volume.file(shuffleId, output.getMapIndex(), output.getAttemptId())),
                    output.getAttemptId());
        } catch (NoSuchFileException e) {
            throw new OutputLost();
        }
        try {
            long last = open.file.size() - MapFile.TRAILER_BYTES - MapFile.ENTRY_BYTES;
            long runs = ~open.entries(last, 1)[0];
            open.indexes = open.entries(last - runs * MapFile.ENTRY_BYTES, (int) Math.max(-1, runs));
            return open;
        } catch (IOException e) {
            open.close();
            throw e;
        }
    }

    int runs() {
        return indexes.length;
    }

    /** Where so many buckets of a run start. The one after the last bucket starts where that ends. */
    long[] starts(int run, int firstBucket, int count) throws IOException {
        return entries(indexes[run] + (long) firstBucket * MapFile.ENTRY_BYTES, count);
    }

    /** A range of buckets in each run. Closing it closes this file. */
    Extents extents(int fromBucket, int toBucket) {
        return new Extents() {
            @Override
            public int count() {
                return runs();
            }

            @Override
            public long start(int run) throws IOException {
                return starts(run, fromBucket, 1)[0];
            }

            @Override
            public long end(int run) throws IOException {
                return starts(run, toBucket, 1)[0];
            }

            @Override
            public void read(int run, ByteBuffer bytes, long position) throws IOException {
                OpenMapFile.this.read(bytes, position);
            }

            @Override
            public void close() {
                OpenMapFile.this.close();
            }
        };
    }

    /** Fills what remains of a buffer. */
    void read(ByteBuffer bytes, long position) throws IOException {
        read(file, bytes, position);
    }

    static void read(FileChannel file, ByteBuffer bytes, long position) throws IOException {
        for (long at = position; bytes.hasRemaining(); ) {
            int count = file.read(bytes, at);
            if (count < 0) {
                throw new OutputLost();
            }
            at += count;
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(OpenMapFile.class).warn("Cannot close a map output", e);
        }
    }

    private long[] entries(long position, int count) throws IOException {
        return entries(file, attemptId, position, count);
    }

    static long[] entries(FileChannel file, String attemptId, long position, int count) throws IOException {
        if (position < 0 || count < 0) {
            throw new OutputLost();
        }
        ByteBuffer entries = ByteBuffer.allocate(count * MapFile.ENTRY_BYTES);
        read(file, entries, position);
        long[] values = new long[count];
        for (int i = 0, at = 0; i < count; i++, at += MapFile.ENTRY_BYTES) {
            values[i] = entries.getLong(at);
            if (entries.getInt(at + Long.BYTES) != MapFile.entryChecksum(attemptId, position + at, values[i])) {
                throw new OutputLost();
            }
        }
        return values;
    }
}
