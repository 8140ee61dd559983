package dev.croupier.local;

import dev.croupier.driver.ActionGraph;
import dev.croupier.failure.ActionFailed;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.DAGScheduler;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Ending;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.Goal;
import dev.croupier.scheduler.MapStatus;
import dev.croupier.scheduler.TaskMetrics;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.UUID;

/** Takes the {@link DAGScheduler} through one action at a time, with one task slot, which is the caller's thread. */
final class InlineScheduler {
    /** The id of the one executor, and of its volume. */
    static final String HERE = "local";

    /** Runs an attempt. It may throw, which ends the action. */
    interface Runner {
        Ending run(Attempt attempt) throws IOException;
    }

    private final DAGScheduler scheduler = new DAGScheduler(1, new SplittableRandom());

    /** Returns all that the scheduler decided, in order. */
    List<Decision> run(ActionGraph graph, Goal goal, Runner runner) {
        String id = UUID.randomUUID().toString();
        List<Decision> decisions = new ArrayList<>(tell(new Event.ActionSubmitted(id, graph.lineage(), goal)));
        try {
            for (int next = 0; next < decisions.size(); next++) {
                Decision decision = decisions.get(next);
                if (decision instanceof Decision.AttemptLaunched launched) {
                    Attempt attempt = launched.attempt();
                    decisions.addAll(tell(new Event.AttemptEnded(attempt.id(), runner.run(attempt), TaskMetrics.NONE)));
                } else if (decision instanceof Decision.ActionFailed failed) {
                    throw new ActionFailed(failed.reason(), failed.message());
                }
                if (next == decisions.size() - 1 && !scheduler.runnableStages().isEmpty()) {
                    decisions.addAll(tell(new Event.SlotOffered(
                            scheduler.runnableStages().get(0).id(), HERE, Optional.of(HERE))));
                }
            }
            return decisions;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            tell(new Event.ActionCancelled(id));
        }
    }

    /** The ending of an attempt that has succeeded. */
    static Ending success(Attempt attempt) {
        return attempt.output()
                .<Ending>map(output -> new Ending.MapWritten(new MapStatus(output, 0, 0, 0, "")))
                .orElseGet(Ending.ResultDelivered::new);
    }

    private List<Decision> tell(Event event) {
        return scheduler.handle(event, Instant.EPOCH);
    }
}
