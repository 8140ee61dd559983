package dev.croupier.rdd;

import dev.croupier.api.Pair;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Dependency;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.rdd.records.Cursor;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** The operators of one stage, in a flat list whose first computes the stage's dataset. */
final class OperatorChain<T> implements Serializable {
    /** Each operator adds a few frames to the task's stack. */
    static final int DEEPEST = 1_000;

    private sealed interface Source extends Serializable {}

    private record Computed(int step) implements Source {}

    private record Fetched(ShuffleHandle shuffle) implements Source {}

    private record Step(int number, Operator<?> operator, List<Source> sources) implements Serializable {}

    private final List<Step> steps = new ArrayList<>();

    OperatorChain(Node<T> last, Call call) {
        List<Node<?>> nodes = new ArrayList<>(List.of(last));
        IdentityHashMap<Dataset, Integer> places = new IdentityHashMap<>();
        for (int next = 0; next < nodes.size(); next++) {
            Node<?> node = nodes.get(next);
            List<Source> sources = new ArrayList<>();
            for (Dependency dependency : node.dependencies()) {
                if (dependency instanceof ShuffleDependency shuffle) {
                    sources.add(new Fetched(shuffle.handle()));
                } else {
                    sources.add(new Computed(places.computeIfAbsent(dependency.parent(), parent -> {
                        nodes.add((Node<?>) parent);
                        return nodes.size() - 1;
                    })));
                }
            }
            steps.add(new Step(node.number(), node.operator(), sources));
        }
        if (depth() > DEEPEST) {
            throw call.refused("more than " + DEEPEST
                    + " transformations follow one another with no shuffle. Call cache() on one in between");
        }
    }

    Iterator<T> compute(Task task) {
        return compute(0, task.partition(), task);
    }

    /** A parent was made before its children, so it has a lower number. */
    private int depth() {
        int[] depths = new int[steps.size()];
        IntStream.range(0, steps.size())
                .boxed()
                .sorted(Comparator.comparing(place -> steps.get(place).number()))
                .forEach(place -> {
                    for (Source source : steps.get(place).sources()) {
                        depths[place] = Math.max(
                                depths[place], source instanceof Computed parent ? depths[parent.step()] + 1 : 0);
                    }
                });
        return depths[0];
    }

    @SuppressWarnings("unchecked") // The API's types made the lineage.
    private <R> Iterator<R> compute(int place, int partition, Task task) {
        Step step = steps.get(place);
        return (Iterator<R>) step.operator().compute(partition, new Sources(step.sources(), task), task);
    }

    private final class Sources implements Operator.Inputs {
        private final List<Source> sources;
        private final Task task;

        Sources(List<Source> sources, Task task) {
            this.sources = sources;
            this.task = task;
        }

        @Override
        @SuppressWarnings("unchecked")
        public <R> Iterator<R> records(int dependency, int partition) {
            return sources.get(dependency) instanceof Computed parent
                    ? compute(parent.step(), partition, task)
                    : entries(dependency, partition)
                            .decode(entry -> (R) task.codec().pair(entry));
        }

        @Override
        public Cursor entries(int dependency, int partition) {
            if (sources.get(dependency) instanceof Fetched fetched) {
                return Buckets.fetch(fetched.shuffle(), partition, task);
            }
            Iterator<Pair<?, ?>> pairs = records(dependency, partition);
            return () -> {
                if (!pairs.hasNext()) {
                    return null;
                }
                Pair<?, ?> pair = pairs.next();
                return task.codec().encodeToKeep(pair.key(), pair.value());
            };
        }
    }
}
