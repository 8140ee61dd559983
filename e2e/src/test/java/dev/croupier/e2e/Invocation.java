package dev.croupier.e2e;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The checkout's {@code ./croupier}, or the command that {@code -Dcroupier} names, as a process. */
record Invocation(Process process, Path outFile, Path errFile) {
    private static final String COMMAND = Path.of(System.getProperty("croupier", "../croupier"))
            .toAbsolutePath()
            .toString();

    static Invocation start(Path folder, Sandbox sandbox, String... words) throws IOException {
        Path out = Files.createTempFile(folder, "out", ".txt");
        Path err = Files.createTempFile(folder, "err", ".txt");
        Process process = new ProcessBuilder(
                        Stream.of(Stream.of(COMMAND), Stream.of(words), Stream.of("-n", sandbox.namespace()))
                                .flatMap(part -> part)
                                .toList())
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        return new Invocation(process, out, err);
    }

    Invocation exitsWith(int status) throws IOException, InterruptedException {
        assertThat(process.waitFor(5, MINUTES)).as(err()).isTrue();
        assertThat(process.exitValue()).as(err()).isEqualTo(status);
        return this;
    }

    String out() throws IOException {
        return Files.readString(outFile);
    }

    String err() throws IOException {
        return Files.readString(errFile);
    }
}
