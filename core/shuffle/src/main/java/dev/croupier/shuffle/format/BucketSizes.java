package dev.croupier.shuffle.format;

import dev.croupier.proto.MapLocation;
import dev.croupier.proto.SizesReply;
import dev.croupier.proto.SizesRequest;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Adds up the buckets of some outputs on one volume, from their indexes alone. */
public final class BucketSizes {
    private static final Logger LOG = LoggerFactory.getLogger(BucketSizes.class);

    private BucketSizes() {}

    public static SizesReply of(ShuffleVolume volume, SizesRequest request) {
        long[] totals = new long[request.getShuffle().getBuckets()];
        for (MapLocation output : request.getOutputsList()) {
            Path file = volume.file(request.getShuffle().getId(), output.getMapIndex(), output.getAttemptId());
            try {
                long[] offsets = offsets(file, output.getAttemptId(), totals.length);
                Arrays.setAll(totals, bucket -> totals[bucket] + offsets[bucket + 1] - offsets[bucket]);
            } catch (IOException e) {
                // The task that fetches it will report it, and have it computed again.
                LOG.warn("Cannot read the index of {}: {}", file, e.toString());
            }
        }
        SizesReply.Builder reply = SizesReply.newBuilder();
        Arrays.stream(totals).forEach(reply::addBucketBytes);
        return reply.build();
    }

    private static long[] offsets(Path file, String attemptId, int buckets) throws IOException {
        ByteBuffer index = ByteBuffer.allocate((buckets + 1) * MapFile.ENTRY_BYTES);
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            in.seek(in.length() - MapFile.TRAILER_BYTES - index.capacity());
            in.readFully(index.array());
        }
        long[] offsets = new long[buckets + 1];
        for (int bucket = 0; bucket < offsets.length; bucket++) {
            offsets[bucket] = index.getLong();
            if (index.getInt() != MapFile.entryChecksum(attemptId, bucket, offsets[bucket])) {
                throw new IOException("it is damaged");
            }
        }
        return offsets;
    }
}
