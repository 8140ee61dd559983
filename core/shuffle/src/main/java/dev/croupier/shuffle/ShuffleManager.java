package dev.croupier.shuffle;

import dev.croupier.proto.MapLocation;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.Peers;
import dev.croupier.protocol.ProcessSettings.ShuffleFolder;
import dev.croupier.shuffle.fetch.HashShuffleReader;
import dev.croupier.shuffle.fetch.SizesFetch;
import dev.croupier.shuffle.fetch.VolumeServers;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.format.ShuffleVolume;
import dev.croupier.shuffle.write.HashShuffleWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Gives each attempt of one process its shuffle writer and reader. */
public final class ShuffleManager {
    private static final Duration SILENCE = Duration.ofSeconds(30);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Optional<ShuffleVolume> ownVolume;
    private final VolumeServers servers;

    /** Writes to {@code ownVolume} and reads it, and asks {@code resolver}, a long poll, for the server of a volume. */
    public ShuffleManager(
            Optional<ShuffleFolder> ownVolume, Function<String, ResolveVolumeReply> resolver, Peers peers) {
        this.ownVolume = ownVolume.map(own -> new ShuffleVolume(own.volumeId(), own.folder()));
        servers = new VolumeServers(resolver, this.ownVolume, peers, SILENCE, PATIENCE);
    }

    /** For a process that has the only volume, and so needs no server. */
    public static ShuffleManager local(ShuffleFolder volume) {
        return new ShuffleManager(
                Optional.of(volume),
                id -> ResolveVolumeReply.newBuilder().setRetired(true).build(),
                new Peers(JobIdentity.withNewToken(volume.volumeId())));
    }

    public HashShuffleWriter writer(ShuffleHandle shuffle, int mapIndex, String attemptId, String inputVersion)
            throws IOException {
        ShuffleVolume volume =
                ownVolume.orElseThrow(() -> new IllegalStateException("this executor has no shuffle volume"));
        return new HashShuffleWriter(volume, shuffle, mapIndex, attemptId, inputVersion);
    }

    /** A reader of the accepted {@code outputs} of each shuffle, which come by its id and in the order of its maps. */
    public HashShuffleReader reader(Function<String, List<MapLocation>> outputs) {
        return new HashShuffleReader(servers, outputs);
    }

    /** The bytes in each bucket of those {@code outputs} that can be read. Empty if a volume of theirs is gone for good. */
    public Optional<long[]> bucketBytes(ShuffleHandle shuffle, List<MapLocation> outputs) throws InterruptedException {
        return new SizesFetch(servers, shuffle).of(outputs);
    }
}
