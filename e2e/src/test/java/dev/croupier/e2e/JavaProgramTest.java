package dev.croupier.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.croupier.api.Program;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJobStatus;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;

/** The programs of examples/java, side by side: one from a jar on a volume, and one from a jar in S3. */
class JavaProgramTest {
    private static final Path EXAMPLE = Path.of("../examples/java");
    private static final int ROUNDS = 20;
    private static final String SMALL_DRIVER = "driver: {memory: 512Mi}\nshuffle: {size: 1Gi}\n";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @AutoClose
    final Bucket bucket = new Bucket();

    @TempDir
    Path folder;

    @Test
    void wordCountAndPageRank() throws IOException, URISyntaxException {
        byte[] jar = buildJar();
        String words = Files.readString(EXAMPLE.resolve("data/words.txt"));
        List<String> links = randomLinks();
        sandbox.create("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: jars}\nbinaryData: {programs.jar: '"
                + Base64.getEncoder().encodeToString(jar) + "'}");
        bucket.put("jars/programs.jar", RequestBody.fromBytes(jar));
        bucket.put("words.txt", RequestBody.fromString(words));
        bucket.put("links.txt", RequestBody.fromString(String.join("\n", links)));

        SubmittedJob wordCount = sandbox.submit("wordcount", bucket.settings() + SMALL_DRIVER + """
                volumes: [{name: jars, configMap: jars}]
                executors: {max: 1, memory: 512Mi}
                program:
                  className: com.example.WordCount
                  jars: [jars]
                  args: ['s3://${bucket}/words.txt', 's3://${bucket}/counts']
                """);
        SubmittedJob pageRank = sandbox.submit("pagerank", bucket.settings() + SMALL_DRIVER + """
                executors: {max: 2, memory: 512Mi}
                program:
                  className: com.example.PageRank
                  jars: ['s3://${bucket}/jars/programs.jar']
                  args: ['s3://${bucket}/links.txt', 's3://${bucket}/ranks', '%d']
                """.formatted(ROUNDS));

        wordCount.awaitComplete();
        assertThat(wordCount.driverLog())
                .containsPattern("(?m)^\\(3\\) reduceByKey .*\n \\+-\\([4-9]\\) .*\n(    \\| .*\n){3}");
        assertThat(bucket.keys("counts/part-")).hasSize(3);
        assertThat(read("counts"))
                .isEqualTo(Stream.of(words.split("\\s"))
                        .collect(Collectors.toMap(word -> word, word -> 1.0, Double::sum)));

        ShuffleJobStatus status = pageRank.awaitComplete();
        Map<String, Double> expected = plainPageRank(links);
        Map<String, Double> ranks = read("ranks");
        assertThat(ranks).containsOnlyKeys(expected.keySet());
        expected.forEach((page, rank) -> assertThat(ranks.get(page)).as(page).isCloseTo(rank, within(1e-11)));
        assertThat(status.stages()).hasSizeGreaterThan(ROUNDS);
        assertThat(pageRank.history().stream()
                        .filter(pod -> "executor".equals(SubmittedJob.label(pod, "role")))
                        .map(pod -> pod.getMetadata().getName())
                        .distinct())
                .hasSizeBetween(1, 2);
    }

    @Test
    void aJobNeedsOneProgramThatCanBeFound() {
        for (String spec : List.of("maxTaskAttempts: 1", "program: {className: A}\nsteps: [{show: 1}]")) {
            assertThatThrownBy(() -> sandbox.submit("wrong", spec))
                    .hasMessageContaining("exactly one of steps and program");
        }

        JobCondition failure =
                sandbox.submit("bare", SMALL_DRIVER + "program: {className: A}").awaitFailed();

        assertThat(failure.reason()).isEqualTo("InputNotFound");
        assertThat(failure.message()).contains("no jar in /opt/croupier/jars");
    }

    /** Some links come twice, some pages have none of their own, and none leads to some. */
    private static List<String> randomLinks() {
        SplittableRandom random = new SplittableRandom(1);
        return Stream.generate(() -> "p" + random.nextInt(450) + " p" + random.nextInt(50, 500))
                .limit(1500)
                .toList();
    }

    private static Map<String, Double> plainPageRank(List<String> lines) {
        Map<String, Set<String>> links = new HashMap<>();
        for (String line : lines) {
            String[] pages = line.split(" ", 2);
            links.computeIfAbsent(pages[0], page -> new HashSet<>()).add(pages[1]);
            links.putIfAbsent(pages[1], new HashSet<>());
        }
        Map<String, Double> ranks = links.keySet().stream().collect(Collectors.toMap(page -> page, page -> 1.0));
        for (int round = 0; round < ROUNDS; round++) {
            Map<String, Double> next = links.keySet().stream().collect(Collectors.toMap(page -> page, page -> 0.15));
            ranks.forEach((page, rank) -> links.get(page)
                    .forEach(target ->
                            next.merge(target, 0.85 * rank / links.get(page).size(), Double::sum)));
            ranks = next;
        }
        return ranks;
    }

    /** A key that comes twice makes this throw. */
    private Map<String, Double> read(String output) throws IOException {
        List<String> lines = new ArrayList<>();
        for (String key : bucket.keys(output + "/part-")) {
            Path part = folder.resolve(key.replace('/', '-'));
            bucket.download(key, part);
            lines.addAll(Files.readAllLines(part));
        }
        return lines.stream()
                .map(line -> line.substring(1, line.length() - 1).split(",", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> Double.valueOf(pair[1])));
    }

    private byte[] buildJar() throws IOException, URISyntaxException {
        Path api = Path.of(Program.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Path sources = EXAMPLE.resolve("src/main/java/com/example");
        Path classes = folder.resolve("classes");
        Path jar = folder.resolve("programs.jar");
        tool(
                "javac",
                "--release",
                17,
                "-proc:none",
                "-cp",
                api,
                "-d",
                classes,
                sources.resolve("WordCount.java"),
                sources.resolve("PageRank.java"));
        tool("jar", "cf", jar, "-C", classes, ".");
        return Files.readAllBytes(jar);
    }

    private static void tool(String name, Object... arguments) {
        String[] texts = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, texts))
                .isZero();
    }
}
