package dev.croupier.shuffle;

import dev.croupier.process.CoordinatorLink;
import dev.croupier.process.JobProcess;
import dev.croupier.proto.DiscardedOutput;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.ServerHeartbeatReply;
import dev.croupier.proto.VolumeServiceGrpc;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.protocol.Transport;
import io.grpc.Server;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the map outputs on one volume to its job's tasks, and deletes those that the coordinator discards. */
public final class ShuffleServer implements JobProcess {
    private static final Logger LOG = LoggerFactory.getLogger(ShuffleServer.class);

    private final ProcessSettings.ShuffleServer settings;
    private final ShuffleVolume volume;
    private final CoordinatorLink coordinator;

    /** Apart from the heartbeats, which a long list on slow storage would hold up. */
    private final ExecutorService deletions = Executors.newSingleThreadExecutor();

    public ShuffleServer(ProcessSettings.ShuffleServer settings) {
        this.settings = settings;
        volume = new ShuffleVolume(
                settings.shuffle().volumeId(), settings.shuffle().folder());
        coordinator = new CoordinatorLink(settings.common());
    }

    @Override
    public void run() throws IOException, InterruptedException {
        try (coordinator) {
            Server server = Transport.serve(settings.listen(), settings.common().job(), new FetchService(volume));
            try {
                ServerHeartbeat heartbeat = ServerHeartbeat.newBuilder()
                        .setServerId(settings.common().id())
                        .setVolumeId(volume.id())
                        .setAddress(settings.listen().withPort(server.getPort()).toString())
                        .build();
                LOG.info("Serving volume {} at {}", volume.id(), heartbeat.getAddress());
                coordinator.beat(() -> obey(
                        coordinator.call(VolumeServiceGrpc::newBlockingV2Stub, stub -> stub.heartbeat(heartbeat))));
            } finally {
                server.shutdownNow();
                deletions.shutdownNow();
            }
        }
    }

    @Override
    public void stop() {
        coordinator.close();
    }

    private void obey(ServerHeartbeatReply reply) {
        reply.getDeleteList().forEach(output -> deletions.execute(() -> delete(output)));
        if (reply.getExit()) {
            stop();
        }
    }

    private void delete(DiscardedOutput output) {
        try {
            volume.delete(output);
        } catch (IOException e) {
            LOG.warn("Cannot delete the output of attempt {}", output.getAttemptId(), e);
        }
    }
}
