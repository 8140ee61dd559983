package dev.croupier.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Stream;

/** Calls {@code kubectl} in the benchmark's namespace. */
final class Kubectl {
    static final String NAMESPACE = "croupier-benchmark";

    private Kubectl() {}

    static Process start(String... arguments) throws IOException {
        return new ProcessBuilder(Stream.concat(Stream.of("kubectl", "--namespace=" + NAMESPACE), Stream.of(arguments))
                        .toList())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Returns what it printed, and throws unless it succeeds. */
    static String run(String... arguments) throws IOException, InterruptedException {
        return feed("", arguments);
    }

    /** As {@link #run}, with this on its standard input. */
    static String feed(String input, String... arguments) throws IOException, InterruptedException {
        Process process = start(arguments);
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException("kubectl " + String.join(" ", arguments) + " failed");
        }
        return output;
    }
}
