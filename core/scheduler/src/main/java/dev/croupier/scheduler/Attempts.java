package dev.croupier.scheduler;

import dev.croupier.scheduler.Decision.AttemptAccepted;
import dev.croupier.scheduler.Decision.AttemptCancelled;
import dev.croupier.scheduler.Decision.AttemptClosed;
import dev.croupier.scheduler.Decision.AttemptLaunched;
import dev.croupier.scheduler.Decision.DeleteOutput;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The attempts that may still count. One that has left this set can never be accepted. */
final class Attempts {
    record Running(Attempt attempt, Stage stage) {}

    private final RandomGenerator random;
    private final Consumer<Decision> decide;
    private final Map<String, Running> running = new LinkedHashMap<>();

    Attempts(RandomGenerator random, Consumer<Decision> decide) {
        this.random = random;
        this.decide = decide;
    }

    @Nullable
    Running find(String attemptId) {
        return running.get(attemptId);
    }

    void launch(Stage stage, int task, String executorId, Attempt.Target target, Instant now) {
        // Random, because a counter would repeat after a restart and name an old attempt's files.
        String id = HexFormat.of().toHexDigits(random.nextLong());

        Attempt attempt = new Attempt(id, stage.id, task, stage.partition(task), executorId, stage.inputs, target, now);
        start(stage, attempt);
        decide.accept(new AttemptLaunched(attempt));
    }

    void resume(Stage stage, int task, Event.AttemptFound found, Attempt.Target target, Instant now) {
        Attempt attempt = new Attempt(
                found.attemptId(), stage.id, task, found.partition(), found.executorId(), stage.inputs, target, now);
        start(stage, attempt);
        decide.accept(new Decision.AttemptResumed(attempt));
    }

    void accept(Stage stage, AttemptAccepted accepted) {
        Attempt winner = accepted.attempt();
        for (Attempt twin : stage.tasks.runningAttempts(winner.task())) {
            if (!twin.equals(winner)) {
                reject(stage, new AttemptCancelled(twin));
            }
        }
        running.remove(winner.id());
        stage.tasks.accept(winner, accepted.duration());
        decide.accept(accepted);
    }

    /** Makes the task pending again, unless a twin runs, and discards whatever the attempt wrote. */
    void reject(Stage stage, AttemptClosed closed) {
        Attempt attempt = closed.attempt();
        running.remove(attempt.id());
        stage.tasks.reject(attempt);
        decide.accept(closed);
        attempt.output().map(DeleteOutput::new).ifPresent(decide);
    }

    void cancelAll(Stage stage) {
        stage.tasks.runningAttempts().forEach(attempt -> reject(stage, new AttemptCancelled(attempt)));
    }

    void cancelWritersOf(String volumeId) {
        running.values().stream()
                .filter(each -> each.attempt().target() instanceof Attempt.ToShuffle map
                        && map.volumeId().equals(volumeId))
                .toList()
                .forEach(each -> reject(each.stage(), new AttemptCancelled(each.attempt())));
    }

    private void start(Stage stage, Attempt attempt) {
        stage.tasks.start(attempt);
        running.put(attempt.id(), new Running(attempt, stage));
    }
}
