package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static dev.croupier.e2e.SubmittedJob.label;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs {@code -Dsoak=N} jobs of three stages, a few at a time, while a random pod is killed, and a map file deleted or damaged, every few seconds. */
@EnabledIfSystemProperty(named = "soak", matches = "[0-9]+")
class SoakTest {
    private static final int AT_ONCE = Integer.getInteger("atOnce", 3);
    private static final Duration BETWEEN_KILLS = Duration.ofSeconds(Long.getLong("secondsBetweenKills", 8));
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    /** Every job stands still while the operator starts, so it is a rarer victim than the others. */
    private static final int KILLS_FOR_EACH_OF_THE_OPERATOR = 25;

    private static final int SECONDS_BETWEEN_SPOILS = 4;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final Random random = new Random(Long.getLong("seed", 1));
    private final Map<String, Integer> kills = new TreeMap<>();

    /** Each loses one file. A job that lost them faster than a pod starts would never end. */
    private final Set<String> spoiled = new HashSet<>();

    @Test
    void everyOutputIsRightAndNothingIsLeft() throws InterruptedException {
        int jobs = Integer.getInteger("soak");
        Desk desk = new Desk(sandbox);
        desk.run("yes 'ace king axe queen ace knave' | head -n 1000 > words.txt");
        Map<Integer, SubmittedJob> open = new TreeMap<>();
        int submitted = 0;
        Instant lastEnding = Instant.now();
        Instant nextKill = Instant.now();
        while (submitted < jobs || !open.isEmpty()) {
            while (submitted < jobs && open.size() < AT_ONCE) {
                submitted++;
                open.put(submitted, submit(submitted));
            }
            Thread.sleep(1_000);
            if (Instant.now().isAfter(nextKill)) {
                nextKill = nextKill.plus(BETWEEN_KILLS);
                killOne(List.copyOf(open.values()));
            }
            if (random.nextInt(SECONDS_BETWEEN_SPOILS) == 0) {
                spoilOne(List.copyOf(open.values()));
            }
            for (int number : List.copyOf(open.keySet())) {
                if (open.get(number).status().finished()) {
                    check(number, open.remove(number), desk);
                    lastEnding = Instant.now();
                }
            }
            assertThat(Instant.now()).as("some job ends").isBefore(lastEnding.plus(PATIENCE));
        }
        for (int number = 1; number <= jobs; number++) {
            // The jobs are still there, so this is the operator's clean-up and not the garbage collector's.
            SubmittedJob job = new SubmittedJob(sandbox, "soak-" + number);
            eventually("the clean-up")
                    .untilAsserted(() ->
                            assertThat(job.children()).isSubsetOf(job.status().driverPod()));
            job.resource().delete();
            eventually("the driver to go").until(() -> job.children().isEmpty());
        }
    }

    /**
     * Each job has its own factor, so that one job's buckets in another's output would show. Every second one waits for a pod
     * between its stages, which is when its files can be spoiled.
     */
    private SubmittedJob submit(int number) {
        return sandbox.submit("soak-" + number, """
                volumes: [{name: data, claimName: data}]
                executors: {max: 1, memory: 512Mi%s}
                driver: {memory: 512Mi}
                steps:
                  - read: {path: data/words.txt, format: text, minPartitions: 3}
                  - select: ["unnest(string_split(line, ' ')) AS word"]
                  - aggregate: {by: [word], compute: ["count(*) * %d AS total"], partitions: 3}
                  - aggregate: {by: ["word[1] AS letter"], compute: ["sum(total) AS total"], partitions: 2}
                  - write: {path: data/out-%<d, format: csv}
                """.formatted(number % 2 == 0 ? "" : ", reuse: false", number));
    }

    private void check(int number, SubmittedJob job, Desk desk) {
        job.awaitComplete();
        assertThat(SubmittedJob.counts(desk.run("cd out-" + number + " && cat _SUCCESS >/dev/null && cat part-*")))
                .isEqualTo(Map.of("a", 3_000L * number, "k", 2_000L * number, "q", 1_000L * number));
        System.err.println(job.name() + " is right. Killed so far: " + kills);
    }

    private void spoilOne(List<SubmittedJob> jobs) throws InterruptedException {
        SubmittedJob job = jobs.get(random.nextInt(jobs.size()));
        List<Pod> servers = job.pods().stream()
                .filter(pod -> label(pod, "role").equals("shuffle-server")
                        && pod.getStatus().getPhase().equals("Running"))
                .toList();
        if (servers.isEmpty() || spoiled.contains(job.name())) {
            return;
        }
        boolean deletes = random.nextBoolean();
        String folder = servers.get(0).getSpec().getContainers().get(0).getVolumeMounts().stream()
                .filter(mount -> mount.getName().equals("shuffle"))
                .findAny()
                .orElseThrow()
                .getMountPath();
        String script = "file=$(ls -t " + folder + "/*.map | head -n 1) && [ -n \"$file\" ] && "
                + (deletes ? "rm \"$file\"" : "echo damage | dd of=\"$file\" bs=1 seek=9 conv=notrunc");
        try (ExecWatch exec = CLIENT.pods()
                .resource(servers.get(0))
                .writingError(OutputStream.nullOutputStream())
                .withReadyWaitTimeout(0)
                .exec("sh", "-c", script)) {
            if (Objects.equals(exec.exitCode().get(10, TimeUnit.SECONDS), 0)) {
                spoiled.add(job.name());
                kills.merge(deletes ? "deleted file" : "damaged file", 1, Integer::sum);
            }
        } catch (KubernetesClientException | ExecutionException | TimeoutException e) {
            System.err.println("The server went first: " + e);
        }
    }

    private void killOne(List<SubmittedJob> jobs) {
        List<Pod> pods = new ArrayList<>();
        if (random.nextInt(KILLS_FOR_EACH_OF_THE_OPERATOR) == 0) {
            pods.addAll(Installation.operatorPods());
        } else {
            jobs.forEach(job -> pods.addAll(job.pods()));
        }
        pods.removeIf(
                pod -> pod.isMarkedForDeletion() || !pod.getStatus().getPhase().equals("Running"));
        if (!pods.isEmpty()) {
            Pod victim = pods.get(random.nextInt(pods.size()));
            CLIENT.resource(victim)
                    .withGracePeriod(random.nextBoolean() ? 0 : 30)
                    .delete();
            kills.merge(Objects.requireNonNullElse(label(victim, "role"), "operator"), 1, Integer::sum);
        }
    }
}
