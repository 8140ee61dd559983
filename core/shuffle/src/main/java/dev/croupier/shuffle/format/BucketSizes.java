package dev.croupier.shuffle.format;

import dev.croupier.proto.MapLocation;
import dev.croupier.proto.SizesReply;
import dev.croupier.proto.SizesRequest;
import java.io.IOException;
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
            try (OpenMapFile file =
                    OpenMapFile.open(volume, request.getShuffle().getId(), output)) {
                for (int run = 0; run < file.runs(); run++) {
                    long[] starts = file.starts(run, 0, totals.length + 1);
                    Arrays.setAll(totals, bucket -> totals[bucket] + starts[bucket + 1] - starts[bucket]);
                }
            } catch (IOException e) {
                // The task that fetches it will report it, and have it computed again.
                LOG.warn("Cannot read the index of attempt {}: {}", output.getAttemptId(), e.toString());
            }
        }
        SizesReply.Builder reply = SizesReply.newBuilder();
        Arrays.stream(totals).forEach(reply::addBucketBytes);
        return reply.build();
    }
}
