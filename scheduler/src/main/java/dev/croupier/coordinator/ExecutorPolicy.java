package dev.croupier.coordinator;

import dev.croupier.scheduler.RunnableStage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Which executors a job should have, and what each may run. Lists of executors come with the most useful first: busy,
 * then idle, then those that have yet to start.
 */
sealed interface ExecutorPolicy {
    boolean mayRun(ExecutorPod executor, RunnableStage stage);

    /** Whether an executor that is launched for a result stage may go on to run maps. */
    boolean outlivesItsStage();

    /** The idle executors that are of no more use. */
    List<ExecutorPod> surplus(List<ExecutorPod> executors, List<RunnableStage> stages);

    /** The stage of each executor to launch, at most {@code room} of them. */
    List<RunnableStage> launches(List<ExecutorPod> executors, List<RunnableStage> stages, int room);

    private static int enoughFor(int tasks, int cores) {
        return (tasks + cores - 1) / cores;
    }

    /** Each executor serves the one stage that it was launched for. */
    record PerStage(int cores) implements ExecutorPolicy {
        @Override
        public boolean mayRun(ExecutorPod executor, RunnableStage stage) {
            return executor.wanted.stageId() == stage.id();
        }

        @Override
        public boolean outlivesItsStage() {
            return false;
        }

        @Override
        public List<ExecutorPod> surplus(List<ExecutorPod> executors, List<RunnableStage> stages) {
            Map<Integer, Integer> places = new HashMap<>();
            stages.stream()
                    .filter(stage -> stage.pendingTasks() > 0)
                    .forEach(stage -> places.put(stage.id(), enoughFor(stage.unfinishedTasks(), cores)));
            List<ExecutorPod> surplus = new ArrayList<>();
            for (ExecutorPod executor : executors) {
                int left = places.getOrDefault(executor.wanted.stageId(), 0);
                places.put(executor.wanted.stageId(), left - 1);
                if (left <= 0 && executor.idle()) {
                    surplus.add(executor);
                }
            }
            return surplus;
        }

        /** Each goes to the stage that has the fewest, so that independent stages run side by side. */
        @Override
        public List<RunnableStage> launches(List<ExecutorPod> executors, List<RunnableStage> stages, int room) {
            Map<Integer, Integer> counts = executors.stream()
                    .collect(Collectors.toMap(executor -> executor.wanted.stageId(), executor -> 1, Integer::sum));
            List<RunnableStage> launches = new ArrayList<>();
            while (launches.size() < room) {
                RunnableStage neediest = stages.stream()
                        .filter(stage -> stage.pendingTasks() > 0
                                && counts.getOrDefault(stage.id(), 0) < enoughFor(stage.unfinishedTasks(), cores))
                        .min(Comparator.comparingInt(stage -> counts.getOrDefault(stage.id(), 0)))
                        .orElse(null);
                if (neediest == null) {
                    break;
                }
                counts.merge(neediest.id(), 1, Integer::sum);
                launches.add(neediest);
            }
            return launches;
        }
    }

    /** {@code executors.reuse}: any executor serves any stage, and stays through the gaps between actions. */
    record Shared(int cores) implements ExecutorPolicy {
        @Override
        public boolean mayRun(ExecutorPod executor, RunnableStage stage) {
            return executor.canRun(stage);
        }

        @Override
        public boolean outlivesItsStage() {
            return true;
        }

        /** A pod cannot mount a volume later, so one from before the first shuffle makes way for one that can write. */
        @Override
        public List<ExecutorPod> surplus(List<ExecutorPod> executors, List<RunnableStage> stages) {
            List<RunnableStage> waiting = waiting(stages);
            return executors.stream()
                    .filter(executor -> executor.idle() && !waiting.stream().allMatch(executor::canRun))
                    .toList();
        }

        @Override
        public List<RunnableStage> launches(List<ExecutorPod> executors, List<RunnableStage> stages, int room) {
            // Maps first: what is launched for them can run anything.
            List<RunnableStage> waiting = waiting(stages).stream()
                    .sorted(Comparator.comparing(stage -> !stage.writesShuffle()))
                    .toList();
            int tasks = stages.stream().mapToInt(RunnableStage::unfinishedTasks).sum();
            int count = waiting.isEmpty() ? 0 : Math.min(room, enoughFor(tasks, cores) - executors.size());
            List<RunnableStage> launches = new ArrayList<>();
            while (launches.size() < count) {
                launches.add(waiting.get(launches.size() % waiting.size()));
            }
            return launches;
        }

        private static List<RunnableStage> waiting(List<RunnableStage> stages) {
            return stages.stream().filter(stage -> stage.pendingTasks() > 0).toList();
        }
    }
}
