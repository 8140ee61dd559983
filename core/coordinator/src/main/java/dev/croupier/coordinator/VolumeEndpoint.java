package dev.croupier.coordinator;

import dev.croupier.coordinator.rpc.Reply;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.Inventory;
import dev.croupier.proto.ResolveVolumeReply;
import dev.croupier.proto.ResolveVolumeRequest;
import dev.croupier.proto.ServerHeartbeat;
import dev.croupier.proto.ServerHeartbeatReply;
import dev.croupier.proto.VolumeServiceGrpc;
import io.grpc.stub.StreamObserver;

/** Serves shuffle servers, and those who look for them. */
public final class VolumeEndpoint extends VolumeServiceGrpc.VolumeServiceImplBase {
    private final Router router;

    public VolumeEndpoint(Router router) {
        this.router = router;
    }

    @Override
    public void heartbeat(ServerHeartbeat request, StreamObserver<ServerHeartbeatReply> observer) {
        if (router.callersJob().isPresent()) {
            router.answer(observer, job -> job.heartbeat(request));
        } else {
            // The caller's token is good, so its job has just been closed.
            new Reply<>(observer)
                    .send(ServerHeartbeatReply.newBuilder()
                            .setExit(true)
                            .setEmptyVolume(true)
                            .build());
        }
    }

    @Override
    public void reportInventory(Inventory request, StreamObserver<Acknowledged> observer) {
        router.acknowledge(observer, job -> job.inventory(request));
    }

    @Override
    public void resolveVolume(ResolveVolumeRequest request, StreamObserver<ResolveVolumeReply> observer) {
        router.defer(observer, (job, reply) -> job.resolve(request, reply));
    }
}
