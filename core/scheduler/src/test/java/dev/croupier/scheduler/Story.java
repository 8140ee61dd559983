package dev.croupier.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.scheduler.Decision.ActionEnded;
import dev.croupier.scheduler.Decision.AttemptLaunched;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Builds a lineage, feeds a scheduler one event at a time, and keeps its decisions. Stages go by their last dataset. */
final class Story {
    static final int MAX_ATTEMPTS = 3;

    static final int MAX_TASKS = 200_000;

    final DAGScheduler scheduler = new DAGScheduler(MAX_ATTEMPTS, MAX_TASKS, new SplittableRandom(1), Map.of(), 0);
    final List<Decision> decisions = new ArrayList<>();
    final List<Lineage.Node> nodes = new ArrayList<>();
    final List<Lineage.Shuffle> shuffles = new ArrayList<>();
    private final Map<String, Integer> stageIds = new HashMap<>();
    private final Map<Integer, String> stageNames = new HashMap<>();
    private final Map<String, ActionEnded> endings = new HashMap<>();

    /** A dataset that reads these shuffles, or storage if there are none. */
    int dataset(String name, int partitions, String... shuffleParents) {
        nodes.add(new Lineage.Node(name, "", partitions, List.of(), List.of(shuffleParents), List.of(), Hints.NONE));
        return nodes.size() - 1;
    }

    int narrow(String name, Integer... parents) {
        nodes.add(new Lineage.Node(
                name, "", nodes.get(parents[0]).partitions(), List.of(parents), List.of(), List.of(), Hints.NONE));
        return nodes.size() - 1;
    }

    /** A dataset and a shuffle of it, both called {@code name}. */
    void shuffle(String name, int maps, String... shuffleParents) {
        shuffles.add(new Lineage.Shuffle(new ShuffleSpec(name, maps, 2), dataset(name, maps, shuffleParents)));
    }

    /** Submits an action on all partitions of a new dataset, both called {@code name}. */
    List<Decision> collect(String name, int partitions, String... shuffleParents) {
        return collectNode(name, dataset(name, partitions, shuffleParents));
    }

    List<Decision> collectNode(String actionId, int node) {
        List<Integer> all =
                IntStream.range(0, nodes.get(node).partitions()).boxed().toList();
        return submit(actionId, new Goal.Results(node, all, false));
    }

    List<Decision> submit(String actionId, Goal goal) {
        return tell(new Event.ActionSubmitted(actionId, new Lineage(nodes, shuffles), goal));
    }

    List<Decision> tell(Event event) {
        List<Decision> made = scheduler.handle(event, Instant.EPOCH.plusSeconds(decisions.size()));
        decisions.addAll(made);
        for (Decision decision : made) {
            if (decision instanceof Decision.StageCreated created) {
                stageIds.put(created.name(), created.stageId());
                stageNames.put(created.stageId(), created.name());
            } else if (decision instanceof ActionEnded ended) {
                assertThat(endings.put(ended.actionId(), ended)).isNull();
            }
        }
        return made;
    }

    Attempt launch(String stage) {
        return launch(stage, "volume");
    }

    Attempt launch(String stage, String volume) {
        List<Decision> made = tell(new Event.SlotOffered(id(stage), "executor", Optional.of(volume)));
        return only(AttemptLaunched.class, made).get(0).attempt();
    }

    List<Decision> end(Attempt attempt, Ending ending) {
        return tell(new Event.AttemptEnded(attempt.id(), ending, TaskMetrics.NONE));
    }

    List<Decision> succeed(Attempt attempt) {
        return succeed(attempt, "same");
    }

    List<Decision> succeed(Attempt attempt, String digest) {
        return end(
                attempt,
                attempt.output()
                        .<Ending>map(id -> new Ending.MapWritten(new MapStatus(id, 10, 1, 10, digest)))
                        .orElse(new Ending.ResultDelivered()));
    }

    /** Runs a stage's pending tasks, one after another. */
    List<Attempt> run(String stage) {
        int pending = scheduler.runnableStages().stream()
                .filter(each -> each.id() == id(stage))
                .findFirst()
                .orElseThrow(() -> new AssertionError(stage + " is not runnable"))
                .pendingTasks();
        List<Attempt> attempts = new ArrayList<>();
        while (attempts.size() < pending) {
            Attempt attempt = launch(stage);
            succeed(attempt);
            attempts.add(attempt);
        }
        return attempts;
    }

    List<Decision> failFetch(Attempt reader, Attempt... writers) {
        List<MapOutputId> lost = Arrays.stream(writers).map(Story::output).toList();
        return end(reader, new Ending.FetchFailed(lost, "no bucket"));
    }

    List<String> runnable() {
        return scheduler.runnableStages().stream()
                .map(stage -> stageNames.get(stage.id()))
                .toList();
    }

    int id(String stage) {
        return stageIds.get(stage);
    }

    List<StageState> states(String stage) {
        return all(Decision.StageChanged.class).stream()
                .filter(changed -> changed.stageId() == id(stage))
                .map(Decision.StageChanged::state)
                .toList();
    }

    /** Null while the action is open. Results come without their sources. */
    ActionEnded ending(String actionId) {
        ActionEnded ended = endings.get(actionId);
        return ended instanceof Decision.ResultsAccepted results
                ? new Decision.ResultsAccepted(actionId, results.attemptIds(), Map.of())
                : ended;
    }

    <T extends Decision> List<T> all(Class<T> type) {
        return only(type, decisions);
    }

    static <T extends Decision> List<T> only(Class<T> type, List<Decision> decisions) {
        return decisions.stream().filter(type::isInstance).map(type::cast).toList();
    }

    static MapOutputId output(Attempt attempt) {
        return attempt.output().orElseThrow();
    }

    static Decision.ResultsAccepted results(String actionId, List<Attempt> attempts) {
        return new Decision.ResultsAccepted(
                actionId, attempts.stream().map(Attempt::id).toList(), Map.of());
    }
}
