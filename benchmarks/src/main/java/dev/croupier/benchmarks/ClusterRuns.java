package dev.croupier.benchmarks;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.spark.launcher.JavaModuleOptions;

/** A namespace on the test cluster, in which each run starts with no pod of an earlier one left. */
final class ClusterRuns implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(15);
    private static final Pattern FIRST_CALL = Pattern.compile("(?m)^(\\S+) .* first call from (\\S+)$");

    private final Path files;
    private final Path results;
    private final String namespace;

    ClusterRuns(Path checkout, Path tables, Path results) throws IOException, InterruptedException {
        files = checkout.resolve("benchmarks");
        this.results = results;
        Files.setPosixFilePermissions(Folders.empty(results), PosixFilePermissions.fromString("rwxrwxrwx"));
        namespace = file("cluster/namespace").replace("TABLES", quoted(tables)).replace("RESULTS", quoted(results));
        remove("--wait=true");
        Kubectl.feed(namespace, "create", "-f", "-");
        Kubectl.run("wait", "--for=jsonpath={.status.phase}=Bound", "persistentvolumeclaim", "--all");
    }

    /** The seconds from applying the job file to {@code Complete}. */
    double croupier(String name) throws IOException, InterruptedException {
        return complete(file(name));
    }

    /** As {@link #croupier}, with one set of executors for all stages. */
    double croupierReusing(String name) throws IOException, InterruptedException {
        return complete(file(name) + "  executors: {reuse: true}\n");
    }

    String driverLog() throws IOException, InterruptedException {
        return Kubectl.run("logs", "--tail=-1", "--selector=croupier.dev/role=driver");
    }

    /** The seconds from creation to first call of the tiny job's reducer, when it is the only pod that is starting. */
    double executorStart() throws IOException, InterruptedException {
        Process watch = Kubectl.start(
                "get", "pods", "--watch", "--no-headers", "-o", "custom-columns=:.metadata.labels.croupier\\.dev/id");
        CompletableFuture<Map<String, Instant>> creations =
                CompletableFuture.supplyAsync(() -> firstSights(watch.inputReader()));
        try {
            complete(file("cluster/tiny") + "  executors: {max: 1, reuse: false}\n");
        } finally {
            // Unlike the process's own destroy, this leaves its output open to the end.
            watch.toHandle().destroy();
        }
        MatchResult call = FIRST_CALL
                .matcher(Kubectl.run("logs", "--namespace=croupier", "--tail=-1", "-l", "croupier.dev/leader=true"))
                .results()
                .reduce((earlier, later) -> later)
                .orElseThrow();
        return seconds(Duration.between(creations.join().get(call.group(2)), Instant.parse(call.group(1))));
    }

    /** The seconds from creating the driver's pod until the output is whole. Spark's shutdown is not counted. */
    double spark(BenchmarkJob job) throws IOException, InterruptedException {
        clear();
        String pod = file("cluster/spark")
                .replace("JOB]", job.name() + "]")
                .replace("value: OPTIONS", "value: " + quoted(JavaModuleOptions.defaultModuleOptions()));
        Path success = job.outputIn(results).resolve("_SUCCESS");
        Instant start = Instant.now();
        Kubectl.feed(pod, "create", "-f", "-");
        Process failure = Kubectl.start(
                "wait",
                "--for=jsonpath={.status.phase}=Failed",
                "pod/spark",
                "--timeout=" + PATIENCE.toSeconds() + "s");
        try {
            while (!Files.exists(success)) {
                if (!failure.isAlive()) {
                    throw new IOException("Spark wrote no output:\n" + Kubectl.run("logs", "--tail=100", "spark"));
                }
                Thread.sleep(20);
            }
            return seconds(Duration.between(start, Instant.now()));
        } finally {
            failure.destroy();
        }
    }

    @Override
    public void close() throws IOException {
        try {
            remove("--wait=false");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void remove(String wait) throws IOException, InterruptedException {
        Kubectl.feed(namespace, "delete", "--ignore-not-found", wait, "-f", "-");
    }

    private double complete(String job) throws IOException, InterruptedException {
        clear();
        Instant start = Instant.now();
        String name = Kubectl.feed(job, "create", "-o", "name", "-f", "-").strip();
        Kubectl.run("wait", "--for=condition=Finished", name, "--timeout=" + PATIENCE.toSeconds() + "s");
        Duration taken = Duration.between(start, Instant.now());
        String complete = "jsonpath={.status.conditions[?(@.type=='Complete')].status}";
        if (!Kubectl.run("get", name, "-o", complete).equals("True")) {
            throw new IOException(Kubectl.run("get", name, "-o", "jsonpath={.status.conditions}"));
        }
        return seconds(taken);
    }

    private void clear() throws IOException, InterruptedException {
        Kubectl.run("delete", "shufflejobs", "--all");
        Kubectl.run("delete", "pods", "--all", "--grace-period=1");
        Folders.empty(results);
    }

    private String file(String name) throws IOException {
        return Files.readString(files.resolve(name + ".yaml"));
    }

    private static Map<String, Instant> firstSights(BufferedReader lines) {
        Map<String, Instant> times = new HashMap<>();
        lines.lines().forEach(line -> times.putIfAbsent(line.strip(), Instant.now()));
        return times;
    }

    private static String quoted(Object text) {
        return TextNode.valueOf(text.toString()).toString();
    }

    private static double seconds(Duration time) {
        return time.toMillis() / 1e3;
    }
}
