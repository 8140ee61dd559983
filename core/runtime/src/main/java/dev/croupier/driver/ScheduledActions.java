package dev.croupier.driver;

import static java.util.stream.Collectors.toMap;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.croupier.executor.TaskAttempt;
import dev.croupier.executor.TaskSlot;
import dev.croupier.failure.Disruption;
import dev.croupier.lineage.ContextLoader;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.DriverActions;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.lineage.UserClasses;
import dev.croupier.proto.Action;
import dev.croupier.proto.ActionAnswer;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.DriverServiceGrpc;
import dev.croupier.proto.Materialize;
import dev.croupier.proto.MaterializedShuffle;
import dev.croupier.proto.RunTasks;
import dev.croupier.proto.ShuffleVersion;
import dev.croupier.proto.SkippedRange;
import dev.croupier.proto.SubmitActionRequest;
import dev.croupier.protocol.Chunks;
import dev.croupier.protocol.CoordinatorLink;
import dev.croupier.protocol.Failures;
import dev.croupier.shuffle.ShuffleManager;
import dev.croupier.shuffle.fetch.BucketTotals;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.shuffle.format.ShuffleHandle;
import io.grpc.Context;
import io.grpc.stub.BlockingClientCall;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/** Has the job's scheduler run each action. Several threads may each have one open. */
final class ScheduledActions implements DriverActions {
    private interface Calls<T> {
        T make() throws InterruptedException;
    }

    private final CoordinatorLink coordinator;
    private final Context calls;
    private final SubmitActionRequest sender;
    private final TaskResults results;
    private final ShuffleManager shuffles;
    private final JobEnvironment environment;
    private final Set<SkippedRange> skipped = ConcurrentHashMap.newKeySet();
    private volatile ClassLoader loader = ScheduledActions.class.getClassLoader();
    private volatile ByteString preamble = ByteString.EMPTY;
    private volatile @Nullable Disruption disruption;

    /** Signs each action as {@code sender} does. Cancelling {@code calls} ends the open actions and refuses more. */
    ScheduledActions(
            CoordinatorLink coordinator,
            Context calls,
            SubmitActionRequest sender,
            TaskResults results,
            ShuffleManager shuffles,
            JobEnvironment environment) {
        this.coordinator = coordinator;
        this.calls = calls;
        this.sender = sender;
        this.results = results;
        this.shuffles = shuffles;
        this.environment = environment;
    }

    @Override
    public void share(UserClasses classes, ClassLoader here) {
        loader = here;
        preamble = ByteString.copyFrom(SerializationUtils.serialize(classes));
    }

    @Override
    public <R extends Serializable> List<R> run(Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
        return submit(dataset, partitions, code, false);
    }

    @Override
    public <R extends Serializable> List<R> take(Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
        return submit(dataset, partitions, code, true);
    }

    @Override
    public List<ShuffleSizes> materialize(List<ShuffleDependency> wanted) {
        Action action = ActionGraph.of(wanted)
                .toAction(preamble)
                .setMaterialize(Materialize.newBuilder().addAllShuffleIds(ActionGraph.ids(wanted)))
                .build();
        Map<String, TaskResults.Result> none = results.open(action.getId(), "materialize");
        try {
            List<ShuffleSizes> sizes = new ArrayList<>();
            // When a volume is retired before it is measured, asking again has its outputs computed again.
            while (sizes.size() < wanted.size()) {
                List<MaterializedShuffle> found =
                        answer(action, none).getMaterialized().getShufflesList();
                sizes.clear();
                for (int i = 0; i < wanted.size() && sizes.size() == i; i++) {
                    measure(wanted.get(i).handle(), found.get(i)).ifPresent(sizes::add);
                }
            }
            return sizes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            results.close(action.getId());
        }
    }

    private Optional<ShuffleSizes> measure(ShuffleHandle shuffle, MaterializedShuffle found) {
        Optional<BucketTotals> measured = shuffle.buckets() == 1
                ? Optional.of(new BucketTotals(1))
                : whileRunning(() -> shuffles.sizes(shuffle, found.getOutputs().getLocationsList()));
        return measured.map(totals -> ShuffleSizes.of(totals, found));
    }

    private <R extends Serializable> List<R> submit(
            Dataset dataset, List<Integer> partitions, ResultCode<R> code, boolean mayRunInDriver) {
        ByteString bytes = UnsafeByteOperations.unsafeWrap(SerializationUtils.serialize(code));
        Action action = ActionGraph.of(dataset)
                .toAction(preamble)
                .setRun(RunTasks.newBuilder()
                        .addAllPartitions(partitions)
                        .setCode(preamble.concat(bytes))
                        .setMayRunInDriver(mayRunInDriver))
                .build();
        Map<String, TaskResults.Result> received =
                results.open(action.getId(), dataset.name() + " at " + dataset.callSite());
        try (ContextLoader unused = ContextLoader.use(loader)) {
            ActionAnswer answer = answer(action, received);
            environment
                    .outputs()
                    .use(answer.getResults().getSourcesList().stream()
                            .collect(toMap(ShuffleVersion::getShuffleId, ShuffleVersion::getVersion)));
            List<R> values = new ArrayList<>();
            if (answer.hasRunInDriver()) {
                values.add(runHere(SerializationUtils.roundtrip(code), partitions.get(0)));
            }
            for (String attemptId : answer.getResults().getAttemptIdsList()) {
                TaskResults.Result result = received.remove(attemptId);
                if (result == null) {
                    throw new IllegalStateException("the result of attempt " + attemptId + " never arrived");
                }
                values.add(SerializationUtils.<R>deserialize(result.value().newInput()));
            }
            return values;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            results.close(action.getId());
        }
    }

    /** What the tasks that ran in the driver have passed over. Executors report their own. */
    Set<SkippedRange> skipped() {
        return Set.copyOf(skipped);
    }

    /** Why an action got no answer, if one did not. It stands whatever the program made of the exception. */
    Optional<Disruption> disruption() {
        return Optional.ofNullable(disruption);
    }

    /** Submits the action until it is answered, each time with the results that have arrived by then. */
    private ActionAnswer answer(Action action, Map<String, TaskResults.Result> received) throws IOException {
        ActionAnswer answer = ActionAnswer.parseFrom(whileRunning(() -> exchange(action, received)));
        if (answer.hasFailure()) {
            throw Failures.thrown(answer.getFailure());
        }
        return answer;
    }

    private ByteString exchange(Action action, Map<String, TaskResults.Result> received) {
        return coordinator.callWithoutDeadline(DriverServiceGrpc::newBlockingV2Stub, stub -> {
            SubmitActionRequest.Builder request = sender.toBuilder().setAction(action);
            received.values().forEach(result -> request.addHeld(result.origin()));
            BlockingClientCall<Chunk, Chunk> call = stub.submitAction();
            for (Chunk chunk : Chunks.split(request.build().toByteString())) {
                call.write(chunk);
            }
            call.halfClose();
            return CoordinatorLink.join(call);
        });
    }

    /** Makes calls that end when the driver is stopped. */
    private <T> T whileRunning(Calls<T> work) {
        Context outer = calls.attach();
        try {
            return work.make();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Disruption("interrupted while waiting for an action", e);
        } catch (Disruption e) {
            // A program may interrupt an action of its own, and go on.
            if (!Thread.currentThread().isInterrupted()) {
                disruption = e;
            }
            throw e;
        } finally {
            calls.detach(outer);
        }
    }

    /** Runs a copy of the code, as an executor would, so that it cannot change what the program captured. */
    private <R extends Serializable> R runHere(ResultCode<R> copy, int partition) throws IOException {
        String attemptId = UUID.randomUUID().toString();
        ShuffleReader none = (shuffle, from, to, fromMap, toMap) -> {
            throw new IllegalStateException("the lineage does not have " + shuffle);
        };
        try (TaskSlot slot = new TaskSlot(
                environment.scratch().resolve(attemptId), environment.storages(), environment.driverMemory())) {
            TaskAttempt attempt = new TaskAttempt(attemptId, partition);
            R result = slot.run(attempt, none, copy::run);
            skipped.addAll(attempt.metrics().total().getSkippedList());
            return result;
        }
    }
}
