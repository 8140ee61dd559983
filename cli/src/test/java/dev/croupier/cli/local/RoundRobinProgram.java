package dev.croupier.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.DriverSpec;
import dev.croupier.driver.DriverProgram;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Dependency;
import dev.croupier.lineage.DriverActions;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.TaskContext;
import dev.croupier.shuffle.fetch.ShuffleReader;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.write.ShuffleWriter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A program of three stages that deals the numbers below {@link #COUNT} twice, in turn, as round-robin partitioning
 * does. A middle task that runs again reads in the opposite order, and so gives other buckets. Each run of a task
 * leaves a mark such as {@code middle-0}.
 */
final class RoundRobinProgram implements DriverProgram {
    static final int COUNT = 10_000;
    static final int MAPS = 4;
    static final int REDUCERS = 5;

    record Node(int partitions, List<Dependency> dependencies) implements Dataset {
        @Override
        public String name() {
            return "deal";
        }

        @Override
        public String callSite() {
            return "test";
        }
    }

    final ShuffleDependency middle;
    volatile List<Integer> numbers = List.of();
    private final ResultCode<ArrayList<Integer>> last;

    RoundRobinProgram(Marks marks, Hook inMiddle, Hook inLast) {
        ShuffleDependency first = new ShuffleDependency(new Node(MAPS, List.of()), MAPS, (task, writer) -> {
            marks.add("first-" + task.partition());
            write(
                    IntStream.range(0, COUNT)
                            .filter(n -> n * MAPS / COUNT == task.partition())
                            .boxed()
                            .toList(),
                    MAPS,
                    writer);
        });
        ShuffleHandle dealtOnce = first.handle();
        middle = new ShuffleDependency(new Node(MAPS, List.of(first)), REDUCERS, (task, writer) -> {
            boolean again = marks.add("middle-" + task.partition()) > 1;
            inMiddle.run(task);
            List<Integer> read = read(task, dealtOnce);
            if (again) {
                Collections.reverse(read);
            }
            write(read, REDUCERS, writer);
        });
        ShuffleHandle dealtTwice = middle.handle();
        last = task -> {
            marks.add("last-" + task.partition());
            inLast.run(task);
            return new ArrayList<>(read(task, dealtTwice));
        };
    }

    @Override
    public void run(DriverSpec spec, JobEnvironment environment, DriverActions actions) {
        numbers =
                actions
                        .run(
                                new Node(REDUCERS, List.of(middle)),
                                IntStream.range(0, REDUCERS).boxed().toList(),
                                last)
                        .stream()
                        .flatMap(List::stream)
                        .sorted()
                        .toList();
    }

    void assertRight() {
        assertThat(numbers).isEqualTo(IntStream.range(0, COUNT).boxed().toList());
    }

    /** How often each task of a stage has started. */
    static List<Integer> runs(Marks marks, String stage) {
        return IntStream.range(0, stage.equals("last") ? REDUCERS : MAPS)
                .mapToObj(task -> marks.count(stage + "-" + task))
                .toList();
    }

    static void write(List<Integer> values, int buckets, ShuffleWriter writer) throws IOException {
        for (int bucket = 0; bucket < buckets; bucket++) {
            StringBuilder text = new StringBuilder();
            for (int i = bucket; i < values.size(); i += buckets) {
                text.append(values.get(i)).append('\n');
            }
            writer.addSegment(bucket, new ByteArrayInputStream(text.toString().getBytes(UTF_8)));
        }
    }

    private static List<Integer> read(TaskContext task, ShuffleHandle shuffle) throws IOException {
        return read(task.shuffles().read(shuffle, task.partition(), task.partition() + 1));
    }

    static List<Integer> read(ShuffleReader.Segments segments) throws IOException {
        List<Integer> values = new ArrayList<>();
        try (segments) {
            for (InputStream segment = segments.next(); segment != null; segment = segments.next()) {
                new String(segment.readAllBytes(), UTF_8)
                        .lines()
                        .map(Integer::valueOf)
                        .forEach(values::add);
            }
        }
        return values;
    }
}
