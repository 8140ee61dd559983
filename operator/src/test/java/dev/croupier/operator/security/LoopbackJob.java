package dev.croupier.operator.security;

import static org.awaitility.Awaitility.await;

import dev.croupier.Main;
import dev.croupier.coordinator.Coordinator;
import dev.croupier.coordinator.job.Job;
import dev.croupier.coordinator.job.JobDefinition;
import dev.croupier.coordinator.job.Snapshot;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.EngineKind;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.JobProcess;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.protocol.ProcessSettings.Common;
import dev.croupier.protocol.ProcessSettings.ShuffleFolder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** A word count with a cluster's credentials, whose real driver, server and executors are threads. */
final class LoopbackJob {
    private static final long MEMORY = 1L << 30;
    private static final String SPEC = """
            volumes: [{name: data, claimName: data}]
            executors: {max: 1, reuse: false}
            steps:
              - read: {path: data/words.txt, format: text}
              - aggregate: {by: [line], compute: [count(*) AS total], partitions: 2}
              - show: 5
            """;

    final JobIdentity identity = JobCredentials.create(UUID.randomUUID().toString());
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, JobProcess> processes = new HashMap<>();
    private final Map<String, PodState> states = new HashMap<>();
    private final Address coordinator;
    private final Path folder;
    private final Job job;

    LoopbackJob(Coordinator coordinator, Path folder, String words) throws IOException {
        this.coordinator = coordinator.address();
        this.folder = folder;
        Files.writeString(folder("data").resolve("words.txt"), words);
        ShuffleJobSpec spec = new KubernetesSerialization().unmarshal(SPEC, ShuffleJobSpec.class);
        job = coordinator.open(new JobDefinition(identity, "words", spec, Instant.now()), () -> {});
    }

    /** Starts what the job wants, but executors only for these stages, until the job is as asked. */
    Snapshot run(IntPredicate stages, Predicate<Snapshot> until) {
        return await().pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .atMost(Duration.ofMinutes(2))
                .until(() -> launch(stages), until);
    }

    Snapshot snapshot() {
        return job.snapshot();
    }

    String printed() {
        return printed.toString(StandardCharsets.UTF_8);
    }

    void close() throws InterruptedException {
        processes.values().forEach(JobProcess::stop);
        job.close();
        threads.shutdown();
        threads.awaitTermination(30, TimeUnit.SECONDS);
    }

    private Snapshot launch(IntPredicate stages) throws IOException {
        Snapshot snapshot = job.snapshot();
        Wanted wanted = snapshot.wanted();
        Map<String, Path> volumes = Map.of("data", folder("data"));
        Path scratch = folder("scratch");
        start(new ProcessSettings.Driver(common(wanted.driverId()), Address.LOOPBACK, scratch, volumes));
        Optional<ShuffleFolder> shuffle = Optional.empty();
        for (Wanted.Volume volume : wanted.volumes()) {
            shuffle = Optional.of(new ShuffleFolder(volume.id(), folder(volume.id())));
            start(new ProcessSettings.ShuffleServer(common(volume.serverId()), Address.LOOPBACK, shuffle.get()));
        }
        for (Wanted.Executor executor : wanted.executors()) {
            if (stages.test(executor.stageId())) {
                Optional<ShuffleFolder> own = executor.volumeId().isPresent() ? shuffle : Optional.empty();
                start(new ProcessSettings.Executor(common(executor.id()), 1, scratch, volumes, own));
            }
        }
        synchronized (states) {
            job.observe(Map.copyOf(states));
        }
        return snapshot;
    }

    private void start(ProcessSettings settings) {
        processes.computeIfAbsent(settings.common().id(), id -> {
            JobProcess process = Main.process(
                    ProcessSettings.fromEnvironment(settings.toEnvironment()),
                    new PrintStream(printed, true, StandardCharsets.UTF_8));
            record(id, new PodState.Running());
            var unused = threads.submit(() -> {
                try {
                    process.run();
                    return null;
                } finally {
                    record(id, new PodState.Ended(PodState.Cause.EXITED, "its thread ended"));
                }
            });
            return process;
        });
    }

    private void record(String id, PodState state) {
        synchronized (states) {
            states.put(id, state);
        }
    }

    private Common common(String id) {
        return new Common(coordinator, identity, id, MEMORY, EngineKind.SQL);
    }

    private Path folder(String name) throws IOException {
        return Files.createDirectories(folder.resolve(name));
    }
}
