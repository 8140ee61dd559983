package dev.croupier.benchmarks.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@link AllCases} with {@code croupier run} and on Spark. {@code -Dchains=N} tries more random chains. */
class SparkDifferentialTest {
    private static final String CHAINS = System.getProperty("chains", "200");

    @TempDir
    static Path folder;

    private static Properties ours;
    private static Properties theirs;
    private static List<String> uncalled;

    @BeforeAll
    static void runBoth() throws Exception {
        writeTexts(folder.resolve("croupier/texts"));
        writeTexts(folder.resolve("spark/texts"));
        Process croupier = startCroupier();
        try (JavaSparkContext spark = new JavaSparkContext(new SparkConf()
                .setMaster("local[2]")
                .setAppName("differential")
                .set("spark.ui.enabled", "false")
                // We split as Hadoop does, which gives an empty file a partition.
                .set("spark.hadoopRDD.ignoreEmptySplits", "false")
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.driver.bindAddress", "127.0.0.1"))) {
            OnSpark onSpark = new OnSpark(spark);
            new AllCases().run(onSpark.context(), List.of(folder + "/spark", CHAINS, folder + "/spark.properties"));
            uncalled = onSpark.uncalled();
            assertThat(croupier.waitFor(10, MINUTES)).isTrue();
        } finally {
            croupier.destroy();
        }
        List<String> log = Files.readAllLines(folder.resolve("log"));
        assertThat(croupier.exitValue())
                .as("%s", log.subList(Math.max(0, log.size() - 5), log.size()))
                .isZero();
        ours = findings("croupier.properties");
        theirs = findings("spark.properties");
    }

    @Test
    void everyCaseGivesWhatSparkGives() {
        assertThat(ours.keySet()).hasSizeGreaterThan(Integer.parseInt(CHAINS)).isEqualTo(theirs.keySet());
        assertThat(theirs.stringPropertyNames().stream()
                        .filter(name -> !theirs.get(name).equals(ours.get(name)))
                        .sorted()
                        .map(name ->
                                "\n" + name + "\n  Spark:    " + theirs.get(name) + "\n  Croupier: " + ours.get(name)))
                .isEmpty();
    }

    @Test
    void noMethodIsLeftOut() {
        assertThat(uncalled).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"saved", "replaced"})
    void theSamePartsAreWritten(String output) throws IOException {
        assertThat(parts(folder.resolve("croupier").resolve(output)))
                .hasSizeGreaterThan(1)
                .isEqualTo(parts(folder.resolve("spark").resolve(output)));
    }

    private static Process startCroupier() throws IOException, URISyntaxException {
        Path classes = Path.of(AllCases.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        int status = ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", folder + "/cases.jar", "-C", classes.toString(), ".");
        assertThat(status).isZero();
        Path job =
                Files.writeString(folder.resolve("job.yaml"), """
                apiVersion: croupier.dev/v1alpha1
                kind: ShuffleJob
                metadata: {name: differential}
                spec:
                  volumes: [{name: croupier, claimName: none}]
                  program: {className: %s, args: [croupier, '%s', '%s/croupier.properties']}
                """.formatted(AllCases.class.getName(), CHAINS, folder));
        String command = System.getProperty("croupier", "../croupier");
        return new ProcessBuilder(command, "run", job.toString(), "--cores=2", "--jar=" + folder + "/cases.jar")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    private static void writeTexts(Path texts) throws IOException {
        Files.createDirectories(texts);
        String plain = IntStream.range(0, 30)
                .mapToObj(n -> "x".repeat(n * 5 % 13) + "\n")
                .collect(Collectors.joining());
        Files.writeString(texts.resolve("plain.txt"), plain);
        Files.writeString(texts.resolve("mixed-ends.txt"), "één\r\ntwo\rthree\n\n\r\n 🂡 \r\r\nno end");
        Files.writeString(texts.resolve("empty.txt"), "");
        Files.writeString(texts.resolve("_hidden.txt"), "never read");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(texts.resolve("packed.txt.gz")))) {
            out.write(plain.getBytes(UTF_8));
        }
    }

    private static Properties findings(String name) throws IOException {
        Properties findings = new Properties();
        try (InputStream in = Files.newInputStream(folder.resolve(name))) {
            findings.load(in);
        }
        return findings;
    }

    private static List<String> parts(Path output) throws IOException {
        List<String> parts = new ArrayList<>();
        try (Stream<Path> files = Files.list(output)) {
            for (Path file : files.sorted().toList()) {
                if (file.getFileName().toString().startsWith("part-")) {
                    parts.add(Files.readString(file));
                }
            }
        }
        return parts;
    }
}
