package dev.croupier.status;

import dev.croupier.crd.StageStatus;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Decision.AttemptAccepted;
import dev.croupier.scheduler.StageState;
import dev.croupier.scheduler.TaskMetrics;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One stage's share of the status. Its records, bytes and task times are those of the attempts that count. */
final class StageProgress {
    final int id;
    final String name;
    final int tasks;
    private final List<StageProgress> parents;
    private final Map<Integer, Done> done = new HashMap<>();
    private StageState state = StageState.WAITING;
    private int running;
    private int failed;
    private int attempts;
    private @Nullable Instant start;
    private @Nullable Instant end;
    private @Nullable StageStatus built;

    private record Done(long millis, TaskMetrics metrics, long shuffleBytes) {}

    StageProgress(int id, String name, List<StageProgress> parents, int tasks) {
        this.id = id;
        this.name = Texts.cut(name, StatusLimits.STAGE_NAME_BYTES);
        this.parents = parents;
        this.tasks = tasks;
    }

    StageState state() {
        return state;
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
        attempts++;
    }

    void closed(Decision.AttemptClosed closed) {
        built = null;
        running--;
        if (closed instanceof AttemptAccepted accepted) {
            done.put(
                    accepted.attempt().task(),
                    new Done(accepted.duration().toMillis(), accepted.metrics(), accepted.shuffleBytes()));
        } else if (closed instanceof Decision.AttemptFailed) {
            failed++;
        }
    }

    /** Returns the shuffle bytes that no longer count. */
    long reopen(int task) {
        built = null;
        Done undone = done.remove(task);
        return undone == null ? 0 : undone.shuffleBytes();
    }

    StageStatus status() {
        if (built == null) {
            built = build();
        }
        return built;
    }

    private boolean unfinished() {
        return state == StageState.WAITING || state == StageState.RUNNING;
    }

    private TaskMetrics total() {
        return done.values().stream().map(Done::metrics).reduce(TaskMetrics.NONE, TaskMetrics::plus);
    }

    private StageStatus build() {
        TaskMetrics total = total();
        // A task sees buckets as bytes, so the records that it fetched are known only from those who wrote them.
        long recordsFetched = state == StageState.SUCCEEDED
                ? parents.stream().mapToLong(each -> each.total().recordsOut()).sum()
                : 0;
        long[] millis = done.values().stream().mapToLong(Done::millis).sorted().toArray();
        return new StageStatus(
                id,
                name,
                parents.stream()
                        .limit(StatusLimits.STAGE_PARENTS)
                        .map(parent -> parent.id)
                        .toList(),
                Texts.camelCase(state),
                new StageStatus.Tasks(tasks, done.size(), running, failed, attempts),
                total.recordsIn() + recordsFetched,
                total.bytesIn(),
                total.recordsOut(),
                total.bytesOut(),
                total.spillBytes(),
                millis.length == 0 ? null : millis[millis.length / 2],
                millis.length == 0 ? null : millis[millis.length - 1],
                start == null ? null : Texts.time(start),
                end == null ? null : Texts.time(end));
    }
}
