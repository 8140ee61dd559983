package dev.croupier.coordinator.executors;

import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.scheduler.RunnableStage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Which executors a job should have, and what each may run. Lists of executors come with the most useful first: busy,
 * then idle, then those that have yet to start.
 */
public sealed interface ExecutorPolicy permits ExecutorPolicy.PerStage, ExecutorPolicy.Shared, ByLength {
    record Launch(int stageId, boolean needsAVolume, long memoryBytes) {
        Launch(RunnableStage stage, long memoryBytes) {
            this(stage.id(), stage.writesShuffle(), memoryBytes);
        }
    }

    static ExecutorPolicy of(ShuffleJobSpec spec) {
        return spec.reuseExecutors()
                .<ExecutorPolicy>map(reuse -> reuse ? new Shared() : new PerStage())
                .orElseGet(() -> new ByLength(spec.executorMemoryBytes()));
    }

    boolean mayRun(ExecutorPod executor, Demand demand);

    /** Whether an executor that is launched for a result stage may go on to run maps. */
    boolean outlivesItsStage();

    /** The idle executors that are of no more use. */
    List<ExecutorPod> surplus(List<ExecutorPod> executors, List<Demand> demands, Instant now);

    /** The executors to launch, at most {@code room} of them. */
    List<Launch> launches(List<ExecutorPod> executors, List<Demand> demands, int room);

    private static List<Demand> waiting(List<Demand> demands) {
        return demands.stream().filter(Demand::waiting).toList();
    }

    /** {@code executors.reuse: false}: each executor serves the one stage that it was launched for. */
    record PerStage() implements ExecutorPolicy {
        @Override
        public boolean mayRun(ExecutorPod executor, Demand demand) {
            return executor.wanted.stageId() == demand.stage().id() && executor.suits(demand);
        }

        @Override
        public boolean outlivesItsStage() {
            return false;
        }

        @Override
        public List<ExecutorPod> surplus(List<ExecutorPod> executors, List<Demand> demands, Instant now) {
            Set<String> useful = waiting(demands).stream()
                    .flatMap(demand -> executors.stream()
                            .filter(executor -> mayRun(executor, demand))
                            .limit(demand.executors()))
                    .map(executor -> executor.pod.id)
                    .collect(Collectors.toSet());
            return executors.stream()
                    .filter(executor -> executor.idle() && !useful.contains(executor.pod.id))
                    .toList();
        }

        /** Each goes to the stage that has the fewest, so that independent stages run side by side. */
        @Override
        public List<Launch> launches(List<ExecutorPod> executors, List<Demand> demands, int room) {
            List<Demand> waiting = room > 0 ? waiting(demands) : List.of();
            long[] counts = waiting.stream()
                    .mapToLong(demand -> executors.stream()
                            .filter(executor -> mayRun(executor, demand))
                            .count())
                    .toArray();
            List<Launch> launches = new ArrayList<>();
            while (launches.size() < room) {
                Integer neediest = IntStream.range(0, counts.length)
                        .filter(index -> counts[index] < waiting.get(index).executors())
                        .boxed()
                        .min(Comparator.comparingLong(index -> counts[index]))
                        .orElse(null);
                if (neediest == null) {
                    break;
                }
                counts[neediest]++;
                launches.add(new Launch(
                        waiting.get(neediest).stage(), waiting.get(neediest).memoryBytes()));
            }
            return launches;
        }
    }

    /** {@code executors.reuse: true}: any executor serves any stage, and stays through the gaps between actions. */
    record Shared() implements ExecutorPolicy {
        /** How long an executor that no stage can use is kept for the next one. */
        public static final Duration IDLE_LIMIT = Duration.ofSeconds(30);

        @Override
        public boolean mayRun(ExecutorPod executor, Demand demand) {
            return executor.suits(demand);
        }

        @Override
        public boolean outlivesItsStage() {
            return true;
        }

        /** A pod cannot grow or mount a volume later, so it makes way for one that suits every stage that waits. */
        @Override
        public List<ExecutorPod> surplus(List<ExecutorPod> executors, List<Demand> demands, Instant now) {
            List<Demand> waiting = waiting(demands);
            int enough = enough(demands);
            List<ExecutorPod> surplus = new ArrayList<>();
            int kept = 0;
            for (ExecutorPod executor : executors) {
                boolean spare = kept >= enough && now.isAfter(executor.lastUsed.plus(IDLE_LIMIT));
                if (executor.idle() && (spare || !waiting.stream().allMatch(executor::suits))) {
                    surplus.add(executor);
                } else if (!executor.draining()) {
                    kept++;
                }
            }
            return surplus;
        }

        @Override
        public List<Launch> launches(List<ExecutorPod> executors, List<Demand> demands, int room) {
            // Maps first: what is launched for them can run anything.
            List<Demand> waiting = waiting(demands).stream()
                    .sorted(Comparator.comparing(demand -> !demand.stage().writesShuffle()))
                    .toList();
            if (waiting.isEmpty()) {
                return List.of();
            }
            long present =
                    executors.stream().filter(executor -> !executor.draining()).count();
            long memory = waiting.stream().mapToLong(Demand::memoryBytes).max().orElseThrow();
            return IntStream.range(0, (int) Math.min(room, enough(demands) - present))
                    .mapToObj(index ->
                            new Launch(waiting.get(index % waiting.size()).stage(), memory))
                    .toList();
        }

        /** The executors that all stages together could keep busy. */
        static int enough(List<Demand> demands) {
            long slots = demands.stream().mapToLong(Demand::slots).sum();
            return demands.stream()
                    .mapToInt(demand -> Math.max(demand.executors(), demand.executorsFor(slots)))
                    .max()
                    .orElse(0);
        }
    }
}
