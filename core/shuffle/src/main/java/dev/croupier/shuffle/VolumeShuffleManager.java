package dev.croupier.shuffle;

import dev.croupier.proto.MapLocation;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.Peers;
import dev.croupier.protocol.ProcessSettings.ShuffleFolder;
import dev.croupier.shuffle.fetch.AttemptReader;
import dev.croupier.shuffle.fetch.BucketTotals;
import dev.croupier.shuffle.fetch.HashShuffleReader;
import dev.croupier.shuffle.fetch.SizesFetch;
import dev.croupier.shuffle.fetch.VolumeServers;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.format.ShuffleVolume;
import dev.croupier.shuffle.write.HashShuffleWriter;
import dev.croupier.shuffle.write.MapOutputWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Keeps map outputs as files on the job's shuffle volumes, and fetches them from those volumes' servers. */
public final class VolumeShuffleManager implements ShuffleManager {
    private static final Duration SILENCE = Duration.ofSeconds(30);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Optional<ShuffleVolume> ownVolume;
    private final VolumeServers servers;

    /** Writes to {@code ownVolume} and reads it, and asks {@code resolver}, a long poll, for the server of a volume. */
    public VolumeShuffleManager(
            Optional<ShuffleFolder> ownVolume, Function<String, ResolveVolumeReply> resolver, Peers peers) {
        this.ownVolume = ownVolume.map(own -> new ShuffleVolume(own.volumeId(), own.folder()));
        servers = new VolumeServers(resolver, this.ownVolume, peers, SILENCE, PATIENCE);
    }

    /** For a process that has the only volume, and so needs no server. */
    public static VolumeShuffleManager local(ShuffleFolder volume) {
        return new VolumeShuffleManager(
                Optional.of(volume),
                id -> ResolveVolumeReply.newBuilder().setRetired(true).build(),
                new Peers(JobIdentity.withNewToken(volume.volumeId())));
    }

    @Override
    public MapOutputWriter writer(ShuffleHandle shuffle, int mapIndex, String attemptId, String inputVersion)
            throws IOException {
        ShuffleVolume volume =
                ownVolume.orElseThrow(() -> new IllegalStateException("this executor has no shuffle volume"));
        return new HashShuffleWriter(volume, shuffle, mapIndex, attemptId, inputVersion);
    }

    @Override
    public AttemptReader reader(Function<String, List<MapLocation>> outputs) {
        return new HashShuffleReader(servers, outputs);
    }

    @Override
    public Optional<BucketTotals> sizes(ShuffleHandle shuffle, List<MapLocation> outputs) throws InterruptedException {
        return new SizesFetch(servers, shuffle).of(outputs);
    }
}
