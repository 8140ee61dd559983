package dev.croupier.protocol;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.proto.DriverHeartbeat;
import dev.croupier.proto.DriverHeartbeatReply;
import dev.croupier.proto.DriverServiceGrpc;
import io.grpc.Server;
import io.grpc.stub.StreamObserver;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 2, unit = MINUTES)
class CoordinatorLinkTest {
    private static final JobIdentity JOB = JobIdentity.withNewToken("job");

    private static final class Answering extends DriverServiceGrpc.DriverServiceImplBase {
        @Override
        public void heartbeat(DriverHeartbeat request, StreamObserver<DriverHeartbeatReply> reply) {
            reply.onNext(DriverHeartbeatReply.newBuilder().setExit(true).build());
            reply.onCompleted();
        }
    }

    @Test
    @Tag("slow")
    void aConnectionThatStaysOpenAndSilentIsReplacedForEveryCall() throws Exception {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Address address = Address.LOOPBACK.withPort(listener.getLocalPort());
        try (CoordinatorLink link =
                new CoordinatorLink(new ProcessSettings.Common(address, JOB, "driver", 0, EngineKind.SQL))) {
            DriverHeartbeat request = DriverHeartbeat.getDefaultInstance();
            CompletableFuture<DriverHeartbeatReply> withoutDeadline = CompletableFuture.supplyAsync(() ->
                    link.callWithoutDeadline(DriverServiceGrpc::newBlockingV2Stub, stub -> stub.heartbeat(request)));
            try (Socket unused = listener.accept()) {
                listener.close();
                Server successor = Transport.serve(address, JOB, new Answering());
                try {
                    assertThat(link.heartbeat(DriverServiceGrpc::newBlockingV2Stub, stub -> stub.heartbeat(request))
                                    .getExit())
                            .isTrue();
                    assertThat(withoutDeadline.get().getExit()).isTrue();
                } finally {
                    successor.shutdownNow();
                }
            }
        }
    }
}
