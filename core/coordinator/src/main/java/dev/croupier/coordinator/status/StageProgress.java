package dev.croupier.coordinator.status;

import dev.croupier.coordinator.status.TaskTotals.Figure;
import dev.croupier.crd.StageStatus;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Decision.AttemptAccepted;
import dev.croupier.scheduler.MapStatus;
import dev.croupier.scheduler.StageState;
import dev.croupier.scheduler.TaskMetrics;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One stage's share of the status. Its records, bytes and task times are those of the attempts that count. */
final class StageProgress {
    private final Decision.StageCreated stage;
    private final String name;
    private final List<String> choices;
    /** Its status before the scheduler made it anew: the only record of what adopted tasks read, and how long it took. */
    private final Optional<StageStatus> earlier;

    private final TaskTotals done;
    private final Set<String> executors = new HashSet<>();
    private int borrowed;
    private StageState state = StageState.WAITING;

    private final StepRowTotals stepRows = new StepRowTotals();

    private int running;
    private int failed;
    private int launched;
    private int inherited;
    private @Nullable Instant start;
    private @Nullable Instant end;
    private @Nullable StageStatus built;

    StageProgress(Decision.StageCreated stage, Optional<StageStatus> earlier) {
        this.stage = stage;
        this.earlier = earlier;
        done = new TaskTotals(stage.tasks());
        name = Texts.cut(stage.name(), StatusLimits.STAGE_NAME_BYTES);
        choices = stage.choices().stream()
                .limit(StatusLimits.STAGE_CHOICES)
                .map(choice -> Texts.cut(choice, StatusLimits.CHOICE_BYTES))
                .toList();
        failed = earlier.map(old -> old.tasks().failed()).orElse(0);
        start = earlier.map(StageStatus::startTime).map(Instant::parse).orElse(null);
    }

    boolean writesShuffle() {
        return stage.key().writesShuffle();
    }

    StageState state() {
        return state;
    }

    StageTable.Share share() {
        return new StageTable.Share(
                state == StageState.SUCCEEDED, stage.tasks(), done.count(), done.total(Figure.SHUFFLE_BYTES));
    }

    void change(StageState newState, Instant now) {
        built = null;
        state = newState;
        if (state == StageState.RUNNING && start == null) {
            start = now;
        }
        end = unfinished() ? null : now;
    }

    /** The job has ended around it. */
    void abandon(Instant now) {
        if (unfinished()) {
            running = 0;
            change(StageState.CANCELLED, now);
        }
    }

    /** @param isBorrowed whether the executor's first task was of another stage */
    void launched(String executorId, boolean isBorrowed) {
        built = null;
        borrowed += executors.add(executorId) && isBorrowed ? 1 : 0;
        running++;
        launched++;
    }

    void resumed() {
        built = null;
        running++;
        inherited++;
    }

    void adopted(Decision.TaskAdopted task) {
        inherited++;
        stepRows.adopt(task.task());
        long bytes = task.output().map(MapStatus::bytes).orElse(0L);
        long records = task.output().map(MapStatus::records).orElse(average(StageStatus::recordsOut));
        TaskMetrics metrics = new TaskMetrics(
                stage.parents().isEmpty() ? average(StageStatus::recordsIn) : 0,
                average(StageStatus::bytesIn),
                average(StageStatus::remoteBytes),
                records,
                writesShuffle() ? bytes : average(StageStatus::bytesOut),
                average(StageStatus::spillBytes),
                Map.of());
        built = null;
        done.add(task.task(), metrics, bytes, Optional.empty());
    }

    void closed(Decision.AttemptClosed closed) {
        built = null;
        running--;
        if (closed instanceof AttemptAccepted accepted) {
            stepRows.add(accepted.attempt().task(), accepted.metrics().stepRows());
            done.add(
                    accepted.attempt().task(),
                    accepted.metrics(),
                    accepted.shuffleBytes(),
                    Optional.of(accepted.duration().toMillis()));
        } else if (closed instanceof Decision.AttemptFailed) {
            failed++;
        }
    }

    void reopen(int task) {
        built = null;
        done.remove(task);
    }

    long recordsOut() {
        return done.total(Figure.RECORDS_OUT);
    }

    /** @param recordsOut of another stage, by its id */
    StageStatus status(IntToLongFunction recordsOut) {
        if (built == null) {
            built = earlier.filter(this::isAsItWas).orElseGet(() -> build(recordsOut));
        }
        return built;
    }

    /** A new operator cannot tell which of its executors the stored counts are of, so it shows the higher ones. */
    private StageStatus.@Nullable Executors executors() {
        StageStatus.Executors stored = earlier.map(StageStatus::executors).orElse(null);
        return executors.isEmpty() || (stored != null && stored.launched() + stored.borrowed() >= executors.size())
                ? stored
                : new StageStatus.Executors(executors.size() - borrowed, borrowed);
    }

    private long average(ToLongFunction<StageStatus> figure) {
        return earlier.map(
                        old -> figure.applyAsLong(old) / Math.max(1, old.tasks().succeeded()))
                .orElse(0L);
    }

    private boolean isAsItWas(StageStatus old) {
        return state == StageState.SUCCEEDED && launched == 0 && StageTable.is(old, StageState.SUCCEEDED);
    }

    private boolean unfinished() {
        return state == StageState.WAITING || state == StageState.RUNNING;
    }

    private StageStatus build(IntToLongFunction recordsOut) {

        // A task sees buckets as bytes, so the records that it fetched are known only from those who wrote them.
        long recordsFetched = state == StageState.SUCCEEDED
                ? stage.parents().stream().mapToLong(recordsOut::applyAsLong).sum()
                : 0;

        // A stored status may be a moment behind the attempts that are found.
        int before =
                Math.max(inherited, earlier.map(old -> old.tasks().attempts()).orElse(0));
        List<StageStatus.StepRows> steps = stepRows.list();
        return new StageStatus(
                stage.stageId(),
                name,
                stage.parents().stream().limit(StatusLimits.STAGE_PARENTS).toList(),
                Texts.camelCase(state),
                new StageStatus.Tasks(stage.tasks(), done.count(), running, failed, before + launched),
                executors(),
                done.total(Figure.RECORDS_IN) + recordsFetched,
                done.total(Figure.BYTES_IN),
                done.total(Figure.REMOTE_BYTES),
                done.total(Figure.RECORDS_OUT),
                done.total(Figure.BYTES_OUT),
                done.total(Figure.SPILL_BYTES),
                done.medianMillis()
                        .or(() -> earlier.map(StageStatus::medianTaskMillis))
                        .orElse(null),
                Stream.concat(done.longestMillis().stream(), earlier.map(StageStatus::longestTaskMillis).stream())
                        .max(Long::compare)
                        .orElse(null),
                start == null ? null : Texts.preciseTime(start),
                end == null ? null : Texts.preciseTime(end),
                stage.key().text(),
                choices.isEmpty() ? null : choices,
                steps.isEmpty() ? null : steps);
    }
}
