package dev.croupier.coordinator.status;

import dev.croupier.crd.StageStatus;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Decision.AttemptAccepted;
import dev.croupier.scheduler.MapStatus;
import dev.croupier.scheduler.StageState;
import dev.croupier.scheduler.TaskMetrics;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    private final Map<Integer, Done> done = new HashMap<>();
    private StageState state = StageState.WAITING;
    /** The times of those in {@link #done} that have one, in ascending order. */
    private final List<Long> millis = new ArrayList<>();

    private final StepRowTotals stepRows = new StepRowTotals();
    private TaskMetrics total = TaskMetrics.NONE;
    private long shuffleBytes;
    private int running;
    private int failed;
    private int launched;
    private int inherited;
    private @Nullable Instant start;
    private @Nullable Instant end;
    private @Nullable StageStatus built;

    /** @param time absent if the task was adopted */
    private record Done(Optional<Duration> time, TaskMetrics metrics, long shuffleBytes) {}

    StageProgress(Decision.StageCreated stage, Optional<StageStatus> earlier) {
        this.stage = stage;
        this.earlier = earlier;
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
        return new StageTable.Share(state == StageState.SUCCEEDED, stage.tasks(), done.size(), shuffleBytes);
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

    void launched() {
        built = null;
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
                records,
                writesShuffle() ? bytes : average(StageStatus::bytesOut),
                average(StageStatus::spillBytes));
        count(task.task(), new Done(Optional.empty(), metrics, bytes));
    }

    void closed(Decision.AttemptClosed closed) {
        built = null;
        running--;
        if (closed instanceof AttemptAccepted accepted) {
            stepRows.add(accepted.attempt().task(), accepted.metrics().stepRows());
            count(
                    accepted.attempt().task(),
                    new Done(
                            Optional.of(accepted.duration()),
                            accepted.metrics().withoutSteps(),
                            accepted.shuffleBytes()));
        } else if (closed instanceof Decision.AttemptFailed) {
            failed++;
        }
    }

    void reopen(int task) {
        built = null;
        Done undone = done.remove(task);
        if (undone != null) {
            shuffleBytes -= undone.shuffleBytes();
            total = total.minus(undone.metrics());
            undone.time().ifPresent(time -> millis.remove(Collections.binarySearch(millis, time.toMillis())));
        }
    }

    long recordsOut() {
        return total.recordsOut();
    }

    /** @param recordsOut of another stage, by its id */
    StageStatus status(IntToLongFunction recordsOut) {
        if (built == null) {
            built = earlier.filter(this::isAsItWas).orElseGet(() -> build(recordsOut));
        }
        return built;
    }

    private void count(int task, Done result) {
        built = null;
        done.put(task, result);
        shuffleBytes += result.shuffleBytes();
        total = total.plus(result.metrics());
        result.time().map(Duration::toMillis).ifPresent(time -> {
            int found = Collections.binarySearch(millis, time);
            millis.add(found < 0 ? -found - 1 : found, time);
        });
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
                new StageStatus.Tasks(stage.tasks(), done.size(), running, failed, before + launched),
                total.recordsIn() + recordsFetched,
                total.bytesIn(),
                total.recordsOut(),
                total.bytesOut(),
                total.spillBytes(),
                millis.isEmpty()
                        ? earlier.map(StageStatus::medianTaskMillis).orElse(null)
                        : millis.get(millis.size() / 2),
                Stream.concat(
                                millis.isEmpty() ? Stream.empty() : Stream.of(millis.get(millis.size() - 1)),
                                earlier.map(StageStatus::longestTaskMillis).stream())
                        .max(Long::compare)
                        .orElse(null),
                start == null ? null : Texts.preciseTime(start),
                end == null ? null : Texts.preciseTime(end),
                stage.key().text(),
                choices.isEmpty() ? null : choices,
                steps.isEmpty() ? null : steps);
    }
}
