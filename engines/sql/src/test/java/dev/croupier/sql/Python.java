package dev.croupier.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/** A Python that stays up, and runs one piece of code after another. */
final class Python implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String LOOP = """
            import json, sys, traceback
            for line in sys.stdin:
                try:
                    result = None
                    exec(json.loads(line))
                    print(json.dumps({"result": result}, default=str), flush=True)
                except Exception:
                    print(json.dumps({"error": traceback.format_exc()}), flush=True)
            """;

    private final Process process;
    private final Writer code;
    private final BufferedReader answers;

    /** Takes the system property that names the interpreter. */
    Python(String property) throws IOException {
        ProcessBuilder command = new ProcessBuilder(System.getProperty(property, "python3"), "-c", LOOP)
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        process = command.start();
        code = process.outputWriter(StandardCharsets.UTF_8);
        answers = process.inputReader(StandardCharsets.UTF_8);
    }

    /** Returns what the code leaves in {@code result}. */
    synchronized JsonNode run(String source) {
        try {
            code.write(JSON.writeValueAsString(source) + "\n");
            code.flush();
            JsonNode answer = JSON.readTree(answers.readLine());
            if (answer.has("error")) {
                throw new IllegalStateException(answer.get("error").asText());
            }
            return answer.get("result");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly();
    }
}
