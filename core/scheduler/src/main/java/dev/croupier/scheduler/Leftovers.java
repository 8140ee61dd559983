package dev.croupier.scheduler;

import dev.croupier.scheduler.Stage.MapStage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Adopts finished work. A leftover waits here until its stage could run, and then counts if it was made from the very
 * versions that a new attempt would read. So parents are adopted first, and the order of the reports does not matter.
 */
final class Leftovers {
    private final StageGraph graph;
    private final MapOutputTracker tracker;
    private final Attempts attempts;
    private final Consumer<Decision> decide;
    private final int maxTasks;
    /** By stage, then by attempt. */
    private final Map<StageKey, Map<String, Leftover>> waiting = new LinkedHashMap<>();

    private int count;

    Leftovers(StageGraph graph, MapOutputTracker tracker, Attempts attempts, Consumer<Decision> decide, int maxTasks) {
        this.maxTasks = maxTasks;
        this.graph = graph;
        this.tracker = tracker;
        this.attempts = attempts;
        this.decide = decide;
    }

    void add(Leftover leftover) {
        boolean known = attempts.find(leftover.attemptId()) != null
                || leftover.output().filter(status -> keeps(status.id())).isPresent();
        if (known) {
            return;
        }
        if (count >= maxTasks) {
            discard(leftover);
        } else if (waiting.computeIfAbsent(leftover.stage(), key -> new LinkedHashMap<>())
                        .put(leftover.attemptId(), leftover)
                == null) {
            count++;
        }
    }

    /** Whether this output counts, or may yet. */
    boolean keeps(MapOutputId output) {
        return tracker.holds(output)
                || waiting.getOrDefault(StageKey.ofShuffle(output.shuffleId()), Map.of())
                        .containsKey(output.attemptId());
    }

    /** Decides on the leftovers of one runnable stage, and says whether there was such a stage. */
    boolean adoptSome() {
        for (Stage stage : waiting.isEmpty() ? List.<Stage>of() : graph.runnable()) {
            if (waiting.containsKey(stage.key)) {
                adopt(stage, take(stage.key, leftover -> true));
                return true;
            }
        }
        return false;
    }

    void forget(StageKey stage) {
        take(stage, leftover -> true);
    }

    void forgetVolume(String volumeId) {
        List.copyOf(waiting.keySet()).forEach(stage -> take(stage, leftover -> leftover.isOn(volumeId)));
    }

    /** Deletes what waits on a volume for stages that are not needed now, and returns its size. */
    long evict(String volumeId, Set<StageKey> needed) {
        long bytes = 0;
        for (StageKey stage : List.copyOf(waiting.keySet())) {
            for (Leftover leftover : take(stage, each -> !needed.contains(stage) && each.isOn(volumeId))) {
                discard(leftover);
                bytes += leftover.output().orElseThrow().bytes();
            }
        }
        return bytes;
    }

    private void adopt(Stage stage, List<Leftover> found) {
        String inputVersion = Attempt.inputVersion(stage.inputs);
        Map<Integer, Integer> pending = stage.pendingByPartition();
        for (Leftover leftover : found) {
            Integer task = leftover.inputVersion().equals(inputVersion) ? pending.remove(leftover.partition()) : null;
            if (task == null) {
                discard(leftover);
                continue;
            }
            if (stage instanceof MapStage map) {
                graph.accept(map, leftover.output().orElseThrow());
            }
            stage.tasks.adopt(task, leftover.attemptId());
            decide.accept(new Decision.TaskAdopted(stage.id, task, leftover.output()));
            graph.touch(stage);
        }
    }

    private List<Leftover> take(StageKey stage, Predicate<Leftover> which) {
        Map<String, Leftover> all = waiting.getOrDefault(stage, Map.of());
        List<Leftover> taken = all.values().stream().filter(which).toList();
        taken.forEach(leftover -> all.remove(leftover.attemptId()));
        count -= taken.size();
        if (all.isEmpty()) {
            waiting.remove(stage);
        }
        return taken;
    }

    private void discard(Leftover leftover) {
        leftover.output().ifPresent(status -> decide.accept(new Decision.DeleteOutput(status.id())));
    }
}
