package dev.croupier.shuffle;

import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapStatus;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.Transport;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.format.ShuffleVolume;
import dev.croupier.shuffle.server.FetchService;
import dev.croupier.shuffle.write.HashShuffleWriter;
import io.grpc.Server;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A shuffle volume with a real server. */
final class Volume implements AutoCloseable {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Segment(int bucket, byte[] bytes) {}

    private final ShuffleVolume volume;
    private final JobIdentity job;
    private Server server;

    Volume(Path parent, String id, JobIdentity job) throws IOException {
        this.job = job;
        volume = new ShuffleVolume(id, Files.createDirectories(parent.resolve(id)));
        server = Transport.serve(Address.LOOPBACK, job, new FetchService(volume, Runnable::run));
    }

    String address() {
        return Address.LOOPBACK.withPort(server.getPort()).toString();
    }

    ShuffleVolume files() {
        return volume;
    }

    Path file(ShuffleHandle shuffle, MapLocation output) {
        return volume.file(shuffle.id(), output.getMapIndex(), output.getAttemptId());
    }

    MapStatus write(ShuffleHandle shuffle, int map, List<Segment> segments) throws IOException {

        try (HashShuffleWriter writer =
                new HashShuffleWriter(volume, shuffle, map, UUID.randomUUID().toString(), "input")) {
            for (Segment segment : segments) {
                writer.addSegment(segment.bucket(), new ByteArrayInputStream(segment.bytes()));
                writer.addRecords(1, segment.bytes().length);
            }
            return writer.finish();
        }
    }

    /** Cuts every connection, and serves on another port. */
    void replaceServer() throws IOException {
        Server old = server;
        server = Transport.serve(Address.LOOPBACK, job, new FetchService(volume, Runnable::run));
        old.shutdownNow();
    }

    @Override
    public void close() {
        server.shutdownNow();
    }
}
