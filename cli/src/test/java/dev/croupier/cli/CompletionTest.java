package dev.croupier.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest {
    @ParameterizedTest
    @CsvSource({"su, submit", "submit --det, --detach", "run --rep, --report"})
    void bashCompletes(String typed, String completed, @TempDir Path folder) throws Exception {
        Path script = Files.writeString(
                folder.resolve("completion"), Outcome.of("completion", "bash").out());

        Process bash = new ProcessBuilder("bash", "-c", """
                source "$1"
                COMP_LINE="croupier $2" COMP_WORDS=(croupier $2)
                COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _complete_croupier
                echo "${COMPREPLY[@]}"
                """, "bash", script.toString(), typed).start();

        assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
                .isEqualTo(completed);
    }
}
