package dev.croupier.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJobStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * What a command did in this JVM.
 *
 * @param status null unless a job was run
 */
public record Outcome(int exit, ShuffleJobStatus status, String out, String err) {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** {@code croupier run}, with the job's final status. */
    public static Outcome run(Path jobFile, String... options) {
        try {
            Path statusFile = Files.createTempFile("status", ".json");
            try {
                Outcome outcome = of(Stream.concat(
                                Stream.of("run", jobFile.toString(), "--status", statusFile.toString()),
                                Stream.of(options))
                        .toArray(String[]::new));
                return Files.size(statusFile) == 0
                        ? outcome
                        : new Outcome(outcome.exit, readStatus(statusFile), outcome.out, outcome.err);
            } finally {
                Files.delete(statusFile);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Any command. */
    public static Outcome of(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = new Terminal(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8), false);
        return new Outcome(Croupier.execute(terminal, arguments), null, out.toString(UTF_8), err.toString(UTF_8));
    }

    static ShuffleJobStatus readStatus(Path file) throws IOException {
        return MAPPER.readValue(file.toFile(), ShuffleJobStatus.class);
    }

    /** The job's {@code Failed} condition, which it must have. */
    public JobCondition failure() {
        return status.holding(JobCondition.FAILED).orElseThrow(() -> new AssertionError("no failure:\n" + err));
    }
}
