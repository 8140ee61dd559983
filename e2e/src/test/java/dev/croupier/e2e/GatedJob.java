package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJobStatus;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A run of {@link GatedSums}, with one executor, so that a task at a gate is the only unfinished one of its stage. */
final class GatedJob {
    final SubmittedJob job;
    private final Desk desk;
    private final String folder;
    private final int bound;

    GatedJob(Sandbox sandbox, Desk desk, String name, int bound, String settings) {
        this.desk = desk;
        this.bound = bound;
        folder = "gates-" + bound;
        desk.run("mkdir -p " + folder + " && touch " + folder + "/trace");
        job = sandbox.submit(
                name,
                settings + """

                volumes: [{name: data, claimName: data}, {name: jars, configMap: %s}]
                program: {className: %s, jars: [jars/program.jar], args: [%s, '%d']}
                executors: {max: 1, memory: 512Mi}
                driver: {memory: 512Mi}
                """.formatted(sandbox.jarOf(GatedSums.class), GatedSums.class.getName(), folder, bound));
    }

    /** Waits until a task or driver waits at this gate, for the first time or again. */
    void awaitAt(String gate) {
        awaitArrivals(gate, 1);
    }

    /** Strikes whatever waits at the gate, and waits until its successor has got there. */
    void interruptAt(String gate, Runnable fault) {
        int before = Collections.frequency(trace(), gate);
        fault.run();
        awaitArrivals(gate, before + 1);
    }

    void open(String... gates) {
        desk.run("cd " + folder + " && touch " + String.join(" ", gates));
    }

    /** How often each task that passes no gate has started. */
    Map<String, Long> runs() {
        return trace().stream()
                .filter(line -> line.contains("-"))
                .collect(Collectors.groupingBy(line -> line, Collectors.counting()));
    }

    /** Opens every gate, and checks the output and the clean-up. */
    ShuffleJobStatus finish() {
        open("map", "fold", "write", "published");
        ShuffleJobStatus status = job.awaitComplete();
        job.awaitOnlyTheDriverLeft();
        assertThat(SubmittedJob.counts(desk.run("cat sums/_SUCCESS >/dev/null && cat sums/part-*")))
                .isEqualTo(IntStream.rangeClosed(1, bound)
                        .boxed()
                        .collect(Collectors.groupingBy(
                                number -> Character.toString('a' + number % 10),
                                Collectors.summingLong(number -> number))));
        assertThat(desk.run("ls sums/_croupier | grep ^commit-").lines()).hasSize(1);
        return status;
    }

    private void awaitArrivals(String gate, int arrivals) {
        eventually("arrival " + arrivals + " at the gate " + gate)
                .atMost(Installation.LOST_NODE_PATIENCE)
                .failFast("the job has ended", () -> job.status().finished())
                .until(() -> Collections.frequency(trace(), gate) >= arrivals);
    }

    private List<String> trace() {
        return desk.run("cat " + folder + "/trace").lines().toList();
    }
}
