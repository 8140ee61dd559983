package dev.croupier.rdd;

import dev.croupier.api.LongAccumulator;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Dependency;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.rdd.records.DriverOnly;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The sums of one program.
 *
 * <p>A result task returns its tally with its result. A map task writes its tally to one more bucket of its output, and
 * the first action that needs the shuffle fetches that bucket. So a tally counts exactly when its attempt does, and a
 * driver that runs again finds the tallies of the stages that it skips.
 */
final class Accumulators {
    private final List<Sum> sums = new ArrayList<>();

    /** The shuffles whose maps have tallies that have not been added, by id. */
    private final Set<String> uncounted = new HashSet<>();

    synchronized LongAccumulator create(String name) {
        Sum sum = new Sum(name, new Counted(sums.size()));
        sums.add(sum);
        return sum;
    }

    synchronized boolean exist() {
        return !sums.isEmpty();
    }

    synchronized void expect(ShuffleHandle shuffle) {
        uncounted.add(shuffle.id());
    }

    /** The shuffles, at any depth above the datasets, whose tallies are still to be added. */
    synchronized List<ShuffleDependency> uncountedAbove(Dataset dataset) {
        List<ShuffleDependency> found = new ArrayList<>();
        Set<Dependency> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Dependency> waiting = new ArrayDeque<>(uncounted.isEmpty() ? List.of() : dataset.dependencies());
        for (Dependency next; (next = waiting.poll()) != null; ) {
            if (seen.add(next)) {
                waiting.addAll(next.parent().dependencies());
                if (next instanceof ShuffleDependency shuffle
                        && uncounted.contains(shuffle.handle().id())) {
                    found.add(shuffle);
                }
            }
        }
        return found;
    }

    synchronized void add(Map<Integer, Long> tally) {
        tally.forEach((accumulator, amount) -> sums.get(accumulator).add(amount));
    }

    /** Adds the tally of a shuffle's maps, unless an action on another thread just has. */
    synchronized void addOnce(String shuffle, Map<Integer, Long> tally) {
        if (uncounted.remove(shuffle)) {
            add(tally);
        }
    }

    record Counted(int accumulator) implements Capture {
        @Override
        public Object bind(Task task) {
            return task.share(accumulator);
        }
    }

    /** An accumulator in a task, whose functions may start threads of their own. */
    static final class Share implements LongAccumulator, DriverOnly {
        private final AtomicLong sum = new AtomicLong();

        @Override
        public void add(long amount) {
            sum.addAndGet(amount);
        }

        @Override
        public long value() {
            throw new IllegalStateException("a task can add to an accumulator, but only the driver can read it");
        }

        long sum() {
            return sum.get();
        }
    }

    private static final class Sum implements LongAccumulator, Capture.Variable {
        private final String name;
        private final Counted capture;
        private final AtomicLong sum = new AtomicLong();

        Sum(String name, Counted capture) {
            this.name = name;
            this.capture = capture;
        }

        @Override
        public void add(long amount) {
            sum.addAndGet(amount);
        }

        @Override
        public long value() {
            return sum.get();
        }

        @Override
        public Capture capture() {
            return capture;
        }

        @Override
        public String toString() {
            return name + ": " + value();
        }
    }
}
