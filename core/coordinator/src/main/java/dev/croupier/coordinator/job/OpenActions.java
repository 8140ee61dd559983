package dev.croupier.coordinator.job;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.croupier.coordinator.rpc.Messages;
import dev.croupier.coordinator.rpc.Reply;
import dev.croupier.failure.FailureReason;
import dev.croupier.proto.ActionAnswer;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.ResultTarget;
import dev.croupier.proto.RunInDriver;
import dev.croupier.proto.ShuffleDefinition;
import dev.croupier.proto.SubmitActionRequest;
import dev.croupier.proto.Task;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.Leftover;
import dev.croupier.scheduler.MapOutputTracker;
import dev.croupier.scheduler.ShuffleVersion;
import io.grpc.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** The driver's calls that await an answer, and the task code that came with them, which the scheduler never sees. */
public final class OpenActions {
    /** An action stays in the operator's memory while it is open, and twice while it is parsed. */
    public static final int MAX_ACTION_BYTES = 32 << 20;

    /**
     * How long a failure is held back for the action's cancelled attempts to report: two heartbeats. The driver removes
     * its staged files on hearing it, and an attempt that still ran would leave new ones.
     */
    private static final Duration WIND_DOWN = Duration.ofSeconds(4);

    /** One job must not be able to fill the operator's memory. */
    private static final int MAX_OPEN_BYTES = 2 * MAX_ACTION_BYTES;

    private final InstantSource clock;
    private final MapOutputTracker mapOutputs;
    private final Map<String, Open> open = new LinkedHashMap<>();
    private final List<HeldFailure> held = new ArrayList<>();

    /** One copy for all the executors that ask, until an action ends. */
    private final Map<ShuffleVersion, ByteString> locations = new HashMap<>();

    /** @param unreported the result attempts that have been launched and not heard of since */
    private record Open(
            Reply<Chunk> reply,
            String driverAddress,
            Map<String, ByteString> code,
            long bytes,
            Set<String> unreported) {}

    private record HeldFailure(Open action, ActionAnswer answer, Instant deadline) {}

    OpenActions(InstantSource clock, MapOutputTracker mapOutputs) {
        this.clock = clock;
        this.mapOutputs = mapOutputs;
    }

    /** Takes a call, and says whether it opens an action that the scheduler must be told of. */
    boolean open(SubmitActionRequest request, Reply<Chunk> reply) {
        String id = request.getAction().getId();
        // A driver whose call broke may send its action again before the break is noticed here.
        Open earlier = open.get(id);
        if (earlier != null) {
            earlier.reply().refuse(Status.ABORTED, "the action was submitted again");
            open.put(
                    id,
                    new Open(reply, earlier.driverAddress(), earlier.code(), earlier.bytes(), earlier.unreported()));
            return false;
        }
        Map<String, ByteString> code = new HashMap<>();
        code.put(resultCodeId(id), request.getAction().getRun().getCode());
        for (ShuffleDefinition shuffle : request.getAction().getShufflesList()) {
            code.put(mapCodeId(shuffle.getShuffle().getId()), shuffle.getCode());
        }
        long bytes = request.getSerializedSize();
        if (bytes + open.values().stream().mapToLong(Open::bytes).sum() > MAX_OPEN_BYTES) {
            String message = "the plans of the actions that are open at once are over the limit of "
                    + (MAX_OPEN_BYTES >> 20) + " MiB: run fewer side by side";
            Reply.sendChunks(
                    reply, Messages.failed(FailureReason.INVALID_JOB, message).toByteString());
            return false;
        }
        open.put(id, new Open(reply, request.getDriverAddress(), code, bytes, new HashSet<>()));
        return true;
    }

    /** The results that the driver already holds of an action, unless that has ended. */
    Optional<Event> heldResults(SubmitActionRequest request) {
        String id = request.getAction().getId();
        return request.getHeldCount() == 0 || !open.containsKey(id)
                ? Optional.empty()
                : Optional.of(new Event.LeftoversFound(request.getHeldList().stream()
                        .map(held ->
                                Leftover.ofResult(id, held.getPartition(), held.getAttemptId(), held.getInputVersion()))
                        .toList()));
    }

    Optional<ByteString> code(String codeId) {
        return open.values().stream()
                .map(action -> action.code().get(codeId))
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** A shuffle's serialized map locations, unless it has changed since {@code version}. */
    Optional<ByteString> locations(ShuffleVersion version) {
        return mapOutputs
                .outputs(version)
                .map(outputs -> locations.computeIfAbsent(
                        version, key -> Messages.locations(outputs).toByteString()));
    }

    /** Notes that an attempt runs, and describes it for its executor. */
    Task.Builder started(Attempt attempt) {
        Task.Builder task = Task.newBuilder()
                .setAttemptId(attempt.id())
                .setStageId(attempt.stageId())
                .setPartition(attempt.partition())
                .setInputVersion(attempt.inputVersion());
        attempt.inputs().forEach(input -> task.addInputs(Messages.version(input)));
        if (attempt.target() instanceof Attempt.ToShuffle map) {
            task.setCodeId(mapCodeId(map.shuffle().id())).setShuffle(Messages.descriptor(map.shuffle()));
        } else if (attempt.target() instanceof Attempt.ToDriver result) {
            Open action = requireNonNull(open.get(result.actionId()));
            action.unreported().add(attempt.id());
            task.setCodeId(resultCodeId(result.actionId()))
                    .setResult(ResultTarget.newBuilder()
                            .setActionId(result.actionId())
                            .setDriverAddress(action.driverAddress()));
        }
        return task;
    }

    void stopped(String attemptId) {
        open.values().forEach(action -> action.unreported().remove(attemptId));
        held.forEach(failure -> failure.action().unreported().remove(attemptId));
    }

    void ended(Decision.ActionEnded ended) {
        Open action = requireNonNull(open.remove(ended.actionId()));
        locations.clear();
        ActionAnswer.Builder answer = ActionAnswer.newBuilder();
        if (ended instanceof Decision.ResultsAccepted results) {
            send(action, Messages.accepted(results));
        } else if (ended instanceof Decision.ShufflesMaterialized materialized) {
            send(action, Messages.materialized(materialized.outputs()));
        } else if (ended instanceof Decision.RunInDriver) {
            send(action, answer.setRunInDriver(RunInDriver.getDefaultInstance()).build());
        } else if (ended instanceof Decision.ActionFailed failed) {
            ActionAnswer failure = Messages.failed(failed.reason(), failed.message());
            held.add(new HeldFailure(action, failure, clock.instant().plus(WIND_DOWN)));
        } else {
            action.reply().refuse(Status.ABORTED, "the action was cancelled");
        }
    }

    /** Cancels the actions whose calls have gone. */
    List<Event> abandoned() {
        return open.entrySet().stream()
                .filter(action -> !action.getValue().reply().isOpen())
                .<Event>map(action -> new Event.ActionCancelled(action.getKey()))
                .toList();
    }

    void sendDueFailures() {
        List<HeldFailure> due = held.stream()
                .filter(failure -> failure.action().unreported().isEmpty()
                        || clock.instant().isAfter(failure.deadline()))
                .toList();
        due.forEach(failure -> send(failure.action(), failure.answer()));
        held.removeAll(due);
    }

    List<Event> cancelAll() {
        return open.keySet().stream().<Event>map(Event.ActionCancelled::new).toList();
    }

    /** Gives every call its last answer without asking the scheduler, which may be what broke. */
    void answerAll(ActionAnswer answer) {
        open.values().forEach(action -> send(action, answer));
        held.forEach(failure -> send(failure.action(), failure.answer()));
        open.clear();
        held.clear();
    }

    private static void send(Open action, ActionAnswer answer) {
        Reply.sendChunks(action.reply(), answer.toByteString());
    }

    private static String mapCodeId(String shuffleId) {
        return "map-" + shuffleId;
    }

    private static String resultCodeId(String actionId) {
        return "result-" + actionId;
    }
}
