package dev.croupier.coordinator.job;

import com.google.protobuf.ByteString;
import dev.croupier.coordinator.Coordinator;
import dev.croupier.proto.Action;
import dev.croupier.proto.LineageNode;
import dev.croupier.proto.ShuffleDefinition;
import dev.croupier.proto.ShuffleDescriptor;
import dev.croupier.protocol.Address;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A coordinator on loopback, whose clock moves only when the test moves it. */
@Timeout(120)
abstract class CoordinatorFixture {
    static final String ONE_EXECUTOR = "{'executors': {'max': 1}}";

    private final AtomicReference<Instant> now = new AtomicReference<>(FakeJob.START);
    private final List<FakeJob> jobs = new ArrayList<>();
    Coordinator coordinator;

    @BeforeEach
    void startCoordinator() throws IOException {
        coordinator = new Coordinator(Address.LOOPBACK, now::get);
    }

    @AfterEach
    void stopCoordinator() {
        jobs.forEach(FakeJob::close);
        coordinator.close();
    }

    FakeJob open(String spec) throws IOException {
        FakeJob job = new FakeJob(coordinator, spec);
        jobs.add(job);
        return job;
    }

    void pass(Duration time) {
        now.updateAndGet(before -> before.plus(time));
    }

    /** An action whose result stage reads one shuffle for each of {@code maps}, with that many maps. */
    static Action.Builder action(int reducers, int... maps) {
        Action.Builder action = Action.newBuilder().setId(UUID.randomUUID().toString());
        LineageNode.Builder result =
                LineageNode.newBuilder().setName("write").setCallSite("step 2").setPartitions(reducers);
        for (int i = 0; i < maps.length; i++) {
            action.addNodes(LineageNode.newBuilder()
                    .setName("read")
                    .setCallSite("step 1")
                    .setPartitions(maps[i]));
            action.addShuffles(ShuffleDefinition.newBuilder()
                    .setShuffle(ShuffleDescriptor.newBuilder()
                            .setId("shuffle" + i)
                            .setMaps(maps[i])
                            .setBuckets(reducers))
                    .setNode(i)
                    .setCode(ByteString.copyFromUtf8("map")));
            result.addShuffleParents("shuffle" + i);
        }
        action.addNodes(result)
                .getRunBuilder()
                .setNode(maps.length)
                .addAllPartitions(IntStream.range(0, reducers).boxed().toList())
                .setCode(ByteString.copyFromUtf8("reduce"));
        return action;
    }
}
