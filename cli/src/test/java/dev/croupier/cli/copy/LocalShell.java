package dev.croupier.cli.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a pod's commands here, with a folder for the claim.
 *
 * @param pipeline a shell pipeline around the command, which is {@code "$@"}
 */
record LocalShell(Path claim, String pipeline) implements Shell {
    @Override
    public Command exec(List<String> words) throws IOException {
        Process process = new ProcessBuilder(Stream.concat(Stream.of("sh", "-c", pipeline, "sh"), words.stream())
                        .toList())
                .directory(claim.toFile())
                .start();
        return new Command() {
            @Override
            public OutputStream input() {
                return process.getOutputStream();
            }

            @Override
            public InputStream output() {
                return process.getInputStream();
            }

            @Override
            public void await() throws IOException, InterruptedException {
                String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
                if (process.waitFor() != 0) {
                    throw new IOException(errors);
                }
            }

            @Override
            public void close() {
                process.destroy();
            }
        };
    }
}
