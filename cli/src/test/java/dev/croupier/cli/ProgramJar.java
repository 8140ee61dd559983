package dev.croupier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.api.Program;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Builds a program as a user does, against the API alone. */
final class ProgramJar {
    private ProgramJar() {}

    static void compile(Path classes, Path... sources) {
        String api = Program.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toString();
        tool(
                "javac",
                Stream.concat(
                        Stream.of("-proc:none", "-cp", Path.of(URI.create(api)), "-d", classes), Stream.of(sources)));
    }

    static Path pack(Path classes, Path jar) {
        tool("jar", Stream.of("cf", jar, "-C", classes, "."));
        return jar;
    }

    /** A job file with the volume {@code data}, and no second attempts. */
    static Path job(Path folder, String program) throws IOException {
        return Files.writeString(folder.resolve("job.yaml"), """
                apiVersion: croupier.dev/v1alpha1
                kind: ShuffleJob
                metadata: {name: job}
                spec:
                  maxTaskAttempts: 1
                  activeDeadlineSeconds: 300
                  volumes: [{name: data, claimName: data}]
                  program: {%s}
                """.formatted(program));
    }

    private static void tool(String name, Stream<?> arguments) {
        String[] texts = arguments.map(String::valueOf).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, texts))
                .isZero();
    }
}
