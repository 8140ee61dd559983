package dev.croupier.shuffle.fetch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.croupier.proto.MapLocation;
import dev.croupier.proto.ShuffleServiceGrpc;
import dev.croupier.proto.SizesReply;
import dev.croupier.proto.SizesRequest;
import dev.croupier.protocol.Backoff;
import dev.croupier.shuffle.format.ShuffleHandle;
import io.grpc.StatusException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** Asks the servers of a shuffle's volumes how large its buckets are. */
public record SizesFetch(VolumeServers servers, ShuffleHandle shuffle) {
    /** Few enough for slow storage to answer within {@link VolumeServers#silence}. */
    private static final int OUTPUTS_PER_CALL = 1024;

    /** Leaves out what cannot be read. Empty if one of the volumes is gone for good. */
    public Optional<BucketTotals> of(List<MapLocation> outputs) throws InterruptedException {
        Map<String, List<MapLocation>> byVolume =
                outputs.stream().collect(Collectors.groupingBy(MapLocation::getVolumeId));
        BucketTotals all = new BucketTotals(shuffle.buckets());
        for (List<MapLocation> held : byVolume.values()) {
            long[] totals = new long[shuffle.buckets()];
            Backoff backoff = new Backoff(servers.patience());
            String volumeId = held.get(0).getVolumeId();
            for (int from = 0; from < held.size(); ) {
                Optional<String> address = servers.address(volumeId);
                if (address.isEmpty()) {
                    return Optional.empty();
                }
                List<MapLocation> some = held.subList(from, Math.min(from + OUTPUTS_PER_CALL, held.size()));
                try {
                    SizesReply reply = ask(address.get(), some);
                    Arrays.setAll(totals, bucket -> totals[bucket] + reply.getBucketBytes(bucket));
                    from += some.size();
                    backoff.reset();
                } catch (StatusException e) {
                    servers.doubt(volumeId, address.get());
                    if (!backoff.pause()) {
                        LoggerFactory.getLogger(SizesFetch.class)
                                .warn("Planning without the sizes on volume {}: {}", volumeId, e.getMessage());
                        break;
                    }
                }
            }
            all.add(volumeId, totals);
        }
        return Optional.of(all);
    }

    private SizesReply ask(String address, List<MapLocation> outputs) throws StatusException {
        return ShuffleServiceGrpc.newBlockingV2Stub(servers.channel(address))
                .withDeadlineAfter(servers.silence().toMillis(), MILLISECONDS)
                .getSizes(SizesRequest.newBuilder()
                        .setShuffle(shuffle.descriptor())
                        .addAllOutputs(outputs)
                        .build());
    }
}
