package dev.croupier.shuffle.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.croupier.failure.Disruption;
import dev.croupier.proto.DiscardedOutput;
import dev.croupier.proto.Inventory;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.ServerHeartbeatReply;
import dev.croupier.proto.VolumeServiceGrpc;
import dev.croupier.protocol.CoordinatorLink;
import dev.croupier.protocol.JobProcess;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.protocol.Transport;
import dev.croupier.shuffle.format.ShuffleVolume;
import io.grpc.Server;
import io.grpc.StatusException;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the map outputs on one volume to its job's tasks, and deletes those that the coordinator discards, and at the end all of them. */
public final class ShuffleServer implements JobProcess {
    private static final Logger LOG = LoggerFactory.getLogger(ShuffleServer.class);
    private static final int OUTPUTS_PER_PAGE = 5_000;

    /** The coordinator takes the next heartbeat to mean that the room is free, but must not be left in silence. */
    private static final int DELETING_SECONDS = 5;

    private final ProcessSettings.ShuffleServer settings;
    private final ShuffleVolume volume;
    private final CoordinatorLink coordinator;

    /** Apart from the heartbeats, which a long list on slow storage would hold up. */
    private final ExecutorService chores = Executors.newSingleThreadExecutor();

    private final ExecutorService merges = Executors.newSingleThreadExecutor();

    private Future<?> inventory = CompletableFuture.completedFuture(true);
    private volatile boolean draining;
    private boolean volumeIsOver;

    public ShuffleServer(ProcessSettings.ShuffleServer settings) {
        this.settings = settings;
        volume = new ShuffleVolume(
                settings.shuffle().volumeId(), settings.shuffle().folder());
        coordinator = new CoordinatorLink(settings.common());
    }

    @Override
    public void run() throws IOException, InterruptedException {
        try (coordinator) {
            Server server =
                    Transport.serve(settings.listen(), settings.common().job(), new FetchService(volume, merges));
            try {
                ServerHeartbeat heartbeat = ServerHeartbeat.newBuilder()
                        .setServerId(settings.common().id())
                        .setVolumeId(volume.id())
                        .setAddress(settings.listen().withPort(server.getPort()).toString())
                        .build();
                LOG.info("Serving volume {} at {}", volume.id(), heartbeat.getAddress());
                coordinator.beat(() -> beat(heartbeat));
                if (draining && !volumeIsOver) {
                    beatOnceMore(heartbeat);
                }
            } finally {
                server.shutdownNow();
                chores.shutdownNow();
                merges.shutdownNow();
            }
            if (volumeIsOver) {
                // An interrupted merge ends at its next read, and must not leave a file after this.
                merges.awaitTermination(DELETING_SECONDS, SECONDS);
                volume.empty();
                LOG.info("Emptied volume {}", volume.id());
            }
        }
    }

    @Override
    public void stop() {
        coordinator.close();
    }

    @Override
    public void drain(Duration grace) {
        draining = true;
        coordinator.stop();
    }

    /** Only the coordinator can tell an eviction, after which the files are needed, from the deletion of the job. */
    private void beatOnceMore(ServerHeartbeat heartbeat) {
        try {
            beat(heartbeat);
        } catch (Disruption e) {
            LOG.info("Leaving the files of volume {}: {}", volume.id(), e.getMessage());
        }
    }

    private void beat(ServerHeartbeat heartbeat) {
        ServerHeartbeatReply reply =
                coordinator.heartbeat(VolumeServiceGrpc::newBlockingV2Stub, stub -> stub.heartbeat(heartbeat));
        if (reply.getExit()) {
            volumeIsOver = reply.getEmptyVolume();
            stop();
            return;
        }
        if (reply.getDeleteCount() > 0) {
            CompletableFuture.runAsync(() -> reply.getDeleteList().forEach(this::delete), chores)
                    .completeOnTimeout(null, DELETING_SECONDS, SECONDS)
                    .join();
            coordinator.beatNow();
        }
        if (reply.getReportInventory() && inventory.isDone()) {
            inventory = chores.submit(this::reportInventory);
        }
    }

    private void reportInventory() {
        Inventory.Builder page =
                Inventory.newBuilder().setServerId(settings.common().id()).setVolumeId(volume.id());
        try {
            volume.inventory(output -> {
                if (page.addOutputs(output).getOutputsCount() == OUTPUTS_PER_PAGE) {
                    send(page.build());
                    page.clearOutputs().setContinued(true);
                }
            });
            send(page.setLast(true).build());
        } catch (IOException | RuntimeException e) {
            LOG.warn("Cannot report what volume {} holds: {}", volume.id(), e.toString());
        }
    }

    /** Tries once. A coordinator that takes over needs every page, and asks for them. */
    private void send(Inventory page) {
        coordinator.call(VolumeServiceGrpc::newBlockingV2Stub, stub -> {
            try {
                return stub.reportInventory(page);
            } catch (StatusException e) {
                throw new Disruption("the coordinator answered " + e.getMessage(), e);
            }
        });
    }

    private void delete(DiscardedOutput output) {
        try {
            volume.delete(output);
        } catch (IOException e) {
            LOG.warn("Cannot delete the output of attempt {}", output.getAttemptId(), e);
        }
    }
}
