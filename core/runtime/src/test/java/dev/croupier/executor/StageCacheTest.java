package dev.croupier.executor;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.cache.Cache;
import com.google.protobuf.ByteString;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.TaskContext;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.ExecutorServiceGrpc;
import dev.croupier.proto.GetCodeRequest;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapOutputs;
import dev.croupier.proto.ShuffleVersion;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.Chunks;
import dev.croupier.protocol.CoordinatorLink;
import dev.croupier.protocol.EngineKind;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.protocol.Transport;
import dev.croupier.storage.Storages;
import io.grpc.Server;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StageCacheTest {
    private static final JobIdentity JOB = JobIdentity.withNewToken("job");

    private final List<String> downloads = new CopyOnWriteArrayList<>();

    private record Code() implements ResultCode<Integer> {
        @Override
        public Integer run(TaskContext task) {
            return task.partition();
        }
    }

    private final class Source extends ExecutorServiceGrpc.ExecutorServiceImplBase {
        @Override
        public void getCode(GetCodeRequest request, StreamObserver<Chunk> reply) {
            send(request.getCodeId(), ByteString.copyFrom(SerializationUtils.serialize(new Code())), reply);
        }

        @Override
        public void getMapOutputs(ShuffleVersion request, StreamObserver<Chunk> reply) {
            send(
                    request.getShuffleId(),
                    MapOutputs.newBuilder()
                            .addLocations(MapLocation.newBuilder().setAttemptId("attempt"))
                            .build()
                            .toByteString(),
                    reply);
        }

        private void send(String what, ByteString bytes, StreamObserver<Chunk> reply) {
            downloads.add(what);
            Chunks.split(bytes).forEach(reply::onNext);
            reply.onCompleted();
        }
    }

    @Test
    void codeAndLocationsAreDownloadedOnceThoughManyStagesTakeTurns(@TempDir Path scratch) throws IOException {
        Server server = Transport.serve(Address.LOOPBACK, JOB, new Source());
        Address address = Address.LOOPBACK.withPort(server.getPort());
        try (CoordinatorLink link =
                        new CoordinatorLink(new ProcessSettings.Common(address, JOB, "executor", 0, EngineKind.SQL));
                Storages storages = new Storages(Map.of())) {
            StageCache cache = new StageCache(link, new TaskCodes(storages, scratch));
            for (int task = 0; task < 60; task++) {
                int stage = task % 20;
                assertThat(cache.code("code-" + stage).code()).isEqualTo(new Code());
                assertThat(cache.outputs(ShuffleVersion.newBuilder()
                                        .setShuffleId("input-" + stage)
                                        .build())
                                .orElseThrow())
                        .hasSize(1);
            }
        } finally {
            server.shutdownNow();
        }

        assertThat(downloads).hasSize(2 * 20).doesNotHaveDuplicates();
    }

    @Test
    void largeValuesMakeWayButForTheLatestFew() {
        Cache<String, StageCache.Sized<String>> latest = StageCache.lastUsed(2);
        latest.put("used", new StageCache.Sized<>("a", 1 << 30));
        latest.put("unused", new StageCache.Sized<>("b", 1 << 30));
        assertThat(latest.getIfPresent("used").value()).isEqualTo("a");

        latest.put("new", new StageCache.Sized<>("c", 1 << 30));

        assertThat(latest.asMap()).containsOnlyKeys("used", "new");
    }
}
