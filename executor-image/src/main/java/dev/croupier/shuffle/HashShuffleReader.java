package dev.croupier.shuffle;

import dev.croupier.proto.FetchFailure;
import dev.croupier.proto.FetchRequest;
import dev.croupier.proto.MapLocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that one attempt fetches. Closing it ends the reads that task code left open. */
public final class HashShuffleReader implements ShuffleReader, AutoCloseable {
    private final VolumeServers servers;
    private final Function<String, List<MapLocation>> outputs;
    private final List<FetchedSegments> reads = new ArrayList<>();
    private @Nullable FetchFailure failure;

    HashShuffleReader(VolumeServers servers, Function<String, List<MapLocation>> outputs) {
        this.servers = servers;
        this.outputs = outputs;
    }

    @Override
    public Segments read(ShuffleHandle shuffle, int from, int to) {
        if (from < 0 || from > to || to > shuffle.buckets()) {
            throw new IllegalArgumentException(shuffle + " has no buckets from " + from + " to " + to);
        }
        List<MapLocation> locations = outputs.apply(shuffle.id());
        if (locations.size() != shuffle.maps()) {
            throw new IllegalStateException(shuffle + " was given " + locations.size() + " map outputs");
        }
        FetchRequest buckets = FetchRequest.newBuilder()
                .setShuffle(shuffle.descriptor())
                .setFromBucket(from)
                .setToBucket(to)
                .build();
        FetchedSegments read = new FetchedSegments(servers, buckets, locations, failed -> failure = failed.report());
        reads.add(read);
        return read;
    }

    /** Kept here as well as thrown, since task code that swallowed the exception would succeed with rows missing. */
    public Optional<FetchFailure> failure() {
        return Optional.ofNullable(failure);
    }

    public long bytes() {
        return reads.stream().mapToLong(FetchedSegments::bytes).sum();
    }

    /** Each volume that was read, with its server. */
    public List<String> sources() {
        return reads.stream()
                .flatMap(read -> read.sources().stream())
                .distinct()
                .toList();
    }

    @Override
    public void close() {
        reads.forEach(FetchedSegments::close);
    }
}
