package dev.croupier.shuffle.fetch;

import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.protocol.Peers;
import dev.croupier.shuffle.format.ShuffleVolume;
import io.grpc.ManagedChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Which server has each volume, as the coordinator last told this process. */
public final class VolumeServers {
    private final Function<String, ResolveVolumeReply> resolver;
    private final Optional<ShuffleVolume> mounted;
    private final Peers peers;
    private final Duration silence;
    private final Duration patience;
    private final Map<String, String> addresses = new ConcurrentHashMap<>();

    public VolumeServers(
            Function<String, ResolveVolumeReply> resolver,
            Optional<ShuffleVolume> mounted,
            Peers peers,
            Duration silence,
            Duration patience) {
        this.resolver = resolver;
        this.mounted = mounted;
        this.peers = peers;
        this.silence = silence;
        this.patience = patience;
    }

    /** The volume, if this process can read it without its server. */
    Optional<ShuffleVolume> mounted(String volumeId) {
        return mounted.filter(volume -> volume.id().equals(volumeId));
    }

    /** How long a call may wait for its next reply before it counts as broken. */
    Duration silence() {
        return silence;
    }

    /** How long calls may keep breaking before a fetch gives up. */
    Duration patience() {
        return patience;
    }

    /** Waits until the volume has a server. Empty if it never will again. */
    Optional<String> address(String volumeId) {
        String known = addresses.get(volumeId);
        while (known == null) {
            ResolveVolumeReply reply = resolver.apply(volumeId);
            if (reply.getRetired()) {
                return Optional.empty();
            }
            if (!reply.getAddress().isEmpty()) {
                known = reply.getAddress();
                addresses.put(volumeId, known);
            }
        }
        return Optional.of(known);
    }

    ManagedChannel channel(String address) {
        return peers.channel(address);
    }

    /** Has the next fetch ask the coordinator again, and dial at once if the answer is the same. */
    void doubt(String volumeId, String address) {
        addresses.remove(volumeId, address);
        channel(address).resetConnectBackoff();
    }
}
