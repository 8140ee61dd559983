package dev.croupier.rdd;

import com.google.common.collect.AbstractIterator;
import dev.croupier.failure.JobFailure;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Runs a program over each partition. Its input is a file, so that only the task's thread ever computes records. */
final class Pipe {
    private static final int ERROR_BYTES = 1_000;

    private Pipe() {}

    static <T> Node<String> of(Call call, Node<T> parent, List<String> command, Map<String, String> environment) {
        if (command.isEmpty() || command.get(0).isEmpty()) {
            throw call.refused("the command is empty");
        }
        List<String> words = List.copyOf(command);
        Map<String, String> variables = new TreeMap<>(environment);
        String place = call.toString();
        return call.narrow(
                parent,
                false,
                (records, partition, task) -> Calls.unchecked(() -> {
                    Path input = Files.createTempFile(task.context().scratch(), "pipe", ".in");
                    Path errors = Files.createTempFile(task.context().scratch(), "pipe", ".err");
                    TextOutput.writeLines(records, input);
                    ProcessBuilder builder = new ProcessBuilder(words)
                            .redirectInput(input.toFile())
                            .redirectError(errors.toFile());
                    builder.environment().putAll(variables);
                    try {
                        return new Lines(builder.start(), errors, place + ": " + words.get(0), task);
                    } catch (IOException e) {
                        throw new IOException(place + ": " + e.getMessage(), e);
                    } finally {
                        Files.delete(input);
                    }
                }));
    }

    private static final class Lines extends AbstractIterator<String> implements Closeable {
        private final Process process;
        private final BufferedReader output;
        private final Path errors;
        private final String name;
        private final Task task;

        Lines(Process process, Path errors, String name, Task task) {
            this.process = process;
            this.errors = errors;
            this.name = name;
            this.task = task;
            output = new BufferedReader(
                    new InputStreamReader(process.getInputStream(), StandardCharsets.UTF_8.newDecoder()));
            task.own(this);
            task.context().onCancel(this::kill);
        }

        @Override
        protected @Nullable String computeNext() {
            String line = readLine();
            if (line != null) {
                return line;
            }
            int status = Calls.unchecked(process::waitFor);
            task.close(this);
            if (status != 0) {
                String message = name + " exited with status " + status + Calls.unchecked(this::lastErrors);
                throw task.invalidate(Calls.carry(new IOException(message)));
            }
            return endOfData();
        }

        @Override
        public void close() throws IOException {
            kill();
            output.close();
        }

        private @Nullable String readLine() {
            try {
                return output.readLine();
            } catch (CharacterCodingException e) {
                throw task.invalidate(JobFailure.badData(name + " printed bytes that are not UTF-8"));
            } catch (IOException e) {
                throw Calls.carry(e);
            }
        }

        private void kill() {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
            }
        }

        private String lastErrors() throws IOException {
            try (InputStream in = Files.newInputStream(errors)) {
                in.skipNBytes(Math.max(0, Files.size(errors) - ERROR_BYTES));
                String text = new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
                return text.isEmpty() ? "" : ": " + text;
            }
        }
    }
}
