package dev.croupier.operator;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpServer;
import dev.croupier.coordinator.Coordinator;
import dev.croupier.coordinator.job.Job;
import dev.croupier.coordinator.job.JobDefinition;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.operator.job.Conditions;
import dev.croupier.operator.metrics.Metrics;
import dev.croupier.operator.pods.Children;
import dev.croupier.operator.pods.Image;
import dev.croupier.operator.pods.JobPods;
import dev.croupier.operator.pods.Placement;
import dev.croupier.operator.security.JobCredentials;
import dev.croupier.protocol.Address;
import dev.croupier.protocol.EngineKind;
import dev.croupier.protocol.JobIdentity;
import dev.croupier.protocol.ProcessSettings;
import dev.croupier.protocol.ProcessSettings.Common;
import dev.croupier.protocol.ProcessSettings.ShuffleFolder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * The training run for both images' AOT caches, which {@code images/build} makes: real jobs over TLS on loopback. Their
 * pods are threads of one other JVM, the executor image's own rehearsal.
 */
public final class OperatorRehearsal {
    private static final long MEMORY = 1L << 30;
    private static final long PATIENCE_SECONDS = 120;
    private static final Image IMAGE = new Image("croupier-executor", "Never");

    private final KubernetesSerialization serialization = new KubernetesSerialization();
    private final Coordinator coordinator = Coordinator.startWithTls(Address.LOOPBACK);
    private final Metrics metrics = new Metrics();
    private final Set<String> started = new HashSet<>();
    private final Path folder;
    private final ObjectOutputStream orders;

    private OperatorRehearsal(Path folder, ObjectOutputStream orders) throws IOException {
        this.folder = folder;
        this.orders = orders;
    }

    /** Takes an empty folder, and then the command that runs the other JVM. */
    public static void main(String[] arguments) {
        try {
            System.exit(run(Path.of(arguments[0]), List.of(arguments).subList(1, arguments.length)));
        } catch (IOException | InterruptedException | RuntimeException e) {
            LoggerFactory.getLogger(OperatorRehearsal.class).error("The rehearsal failed", e);
            Runtime.getRuntime().halt(1);
        }
    }

    private static int run(Path folder, List<String> command) throws IOException, InterruptedException {
        String nowhere = serveNothing();
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO().redirectInput(ProcessBuilder.Redirect.PIPE);
        builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        builder.environment()
                .putAll(Map.of(
                        "AWS_ENDPOINT_URL", nowhere,
                        "AWS_REGION", "us-east-1",
                        "AWS_ACCESS_KEY_ID", "rehearsal",
                        "AWS_SECRET_ACCESS_KEY", "rehearsal",
                        "AWS_EC2_METADATA_DISABLED", "true"));
        Process pods = builder.start();
        try (KubernetesClient client = new KubernetesClientBuilder()
                        .withConfig(new ConfigBuilder(Config.empty())
                                .withMasterUrl(nowhere)
                                .build())
                        .build();
                ObjectOutputStream orders = new ObjectOutputStream(pods.getOutputStream())) {
            client.resources(ShuffleJob.class)
                    .inNamespace("none")
                    .withName("none")
                    .get();
            new OperatorRehearsal(folder, orders).runJobs();
            orders.writeBoolean(false);
        }
        return pods.waitFor();
    }

    /** Stands in for S3 and for the API server: a refusal takes most of the classes that an answer does. */
    private static String serveNothing() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(Address.LOOPBACK.host(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(HttpURLConnection.HTTP_NOT_FOUND, -1);
            }
        });
        server.start();
        return "http://" + Address.LOOPBACK.withPort(server.getAddress().getPort());
    }

    private void runJobs() throws IOException, InterruptedException {
        Files.writeString(subfolder("data").resolve("words.txt"), "ace king ace queen\n".repeat(1_000));
        Files.writeString(subfolder("data").resolve("cards.csv"), "word,points\nace,11\nking,4\n");
        try (InputStream file = requireNonNull(OperatorRehearsal.class.getResourceAsStream("rehearsal.yaml"))) {
            for (String job : new String(file.readAllBytes(), StandardCharsets.UTF_8).split("---", -1)) {
                ShuffleJobStatus status = runJob(job);
                if (status.holding(JobCondition.COMPLETE).isEmpty()) {
                    throw new IllegalStateException(String.valueOf(status.conditions()));
                }
            }
        }
        // This one fails, once it has asked S3.
        runJob(
                "{metadata: {namespace: rehearsal, name: s3}, spec: {steps: [{read: {path: 's3://none/a.csv'}}, {show: 1}]}}");
    }

    private ShuffleJobStatus runJob(String yaml) throws IOException, InterruptedException {
        ShuffleJob resource = serialization.unmarshal("---\n" + yaml, ShuffleJob.class);
        JobIdentity identity = JobCredentials.create(UUID.randomUUID().toString());
        resource.getMetadata().setUid(identity.uid());
        String name = resource.getMetadata().getName();
        Semaphore changes = new Semaphore(0);
        Job job = coordinator.open(
                new JobDefinition(identity, name, resource.getSpec(), Instant.now()), changes::release);
        Instant deadline = Instant.now().plusSeconds(PATIENCE_SECONDS);
        while (!job.snapshot().status().finished()) {
            if (Instant.now().isAfter(deadline)) {
                throw new IllegalStateException("the job " + name + " does not end");
            }
            start(new Children(resource), identity, job.snapshot().wanted());
            job.snapshot().commitRequest().ifPresent(job::allowCommit);
            var unused = changes.tryAcquire(1, TimeUnit.SECONDS);
        }
        ShuffleJobStatus status = job.snapshot().status();
        metrics.follow(name, name).observe(status, job.snapshot().totals());
        resource.setStatus(Conditions.complete(status, null, 1L, IMAGE.name(), null));
        roundTrip(resource);
        return status;
    }

    private void start(Children children, JobIdentity identity, Wanted wanted) throws IOException {
        JobPods builder = new JobPods(children, IMAGE, coordinator.address(), Placement.ANY_NODE);
        Map<String, Path> volumes = Map.of("data", subfolder("data"));
        Path scratch = subfolder("scratch");
        List<ProcessSettings> processes = new ArrayList<>();
        processes.add(
                new ProcessSettings.Driver(common(identity, wanted.driverId()), Address.LOOPBACK, scratch, volumes));
        for (Wanted.Volume volume : wanted.volumes()) {
            subfolder(volume.id());
            processes.add(new ProcessSettings.ShuffleServer(
                    common(identity, volume.serverId()), Address.LOOPBACK, shuffle(volume.id())));
            Stream.of(children.shuffleClaim(volume), builder.server(volume)).forEach(this::roundTrip);
        }
        for (Wanted.Executor executor : wanted.executors()) {
            Optional<ShuffleFolder> shuffle = executor.volumeId().map(this::shuffle);
            processes.add(new ProcessSettings.Executor(common(identity, executor.id()), 1, scratch, volumes, shuffle));
            Stream.of(children.secret(identity), builder.executor(executor)).forEach(this::roundTrip);
        }
        for (ProcessSettings process : processes) {
            if (started.add(process.common().id())) {
                orders.writeBoolean(true);
                orders.writeObject(new TreeMap<>(process.toEnvironment()));
            }
        }
        orders.flush();
    }

    private void roundTrip(HasMetadata resource) {
        serialization.unmarshal(serialization.asJson(resource), resource.getClass());
    }

    private Common common(JobIdentity identity, String id) {
        return new Common(coordinator.address(), identity, id, MEMORY, EngineKind.SQL);
    }

    private ShuffleFolder shuffle(String volumeId) {
        return new ShuffleFolder(volumeId, folder.resolve(volumeId));
    }

    private Path subfolder(String name) throws IOException {
        return Files.createDirectories(folder.resolve(name));
    }
}
