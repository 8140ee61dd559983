package dev.croupier.benchmarks;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An output is given as the rows of its parts, with a slash between parts. */
class RefereeTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            FEW_ROWS       | (1, 'a'), (2, NULL)          | (1::BIGINT, 'a') / (2::BIGINT, NULL)
            FEW_ROWS       | (1.50)                       | (1.5000)
            FEW_ROWS       | (0.1::DOUBLE + 0.2::DOUBLE)  | (0.3::DOUBLE)
            FEW_ROWS       | (2 / 3)                      | (0.666667)
            PARQUET        | (1, 2), (3, 4)               | (3, 4) / (1, 2)
            SORTED_PARQUET | (1), (2) / (3)               | (1) / (2), (3)
            CSV            | ('a', 1), ('b', 2)           | ('b', 2) / ('a', 1)
            LINES          | ('a,1'), ('b,2')             | ('b,2') / ('a,1')
            SORTED_LINES   | ('a,1'), ('a,2'), ('b,0')    | ('a,2') / ('a,1'), ('b,0')
            """)
    void acceptsTheSameAnswer(OutputKind output, String first, String second) {
        assertThatCode(() -> compare(output, first, second)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            FEW_ROWS       | (1), (2)                     | (2), (1)
            FEW_ROWS       | (1), (2)                     | (1)
            FEW_ROWS       | (1, 2)                       | (1)
            FEW_ROWS       | (0)                          | (NULL::INTEGER)
            FEW_ROWS       | (123456789012345.01)         | (123456789012345.02)
            FEW_ROWS       | (1::DOUBLE)                  | (1.000001::DOUBLE)
            FEW_ROWS       | (2 / 3)                      | (0.666666)
            PARQUET        | (1, 2), (3, 4)               | (1, 4), (3, 2)
            PARQUET        | (1), (1), (2)                | (1), (2), (2)
            SORTED_PARQUET | (1), (2), (3)                | (1), (3), (2)
            SORTED_PARQUET | (1) / (2)                    | (2) / (1)
            SORTED_PARQUET | (1, 'a')                     | (1, 'b')
            CSV            | ('a', 2)                     | ('a', 1) / ('a', 1)
            LINES          | ('a,1')                      | ('a,2')
            SORTED_LINES   | ('a,1') / ('b,2')            | ('b,2') / ('a,1')
            SORTED_LINES   | ('a,1'), ('b,2')             | ('a,2'), ('b,1')
            """)
    void refusesAnotherAnswer(OutputKind output, String first, String second) {
        assertThatIllegalStateException()
                .isThrownBy(() -> compare(output, first, second))
                .withMessageStartingWith("Work: cold Spark disagrees with Croupier");
    }

    private void compare(OutputKind output, String first, String second) throws IOException, SQLException {
        BenchmarkJob job = new BenchmarkJob.Query("work", "Work", output, "");
        Referee referee = new Referee();
        referee.check(job, Peer.CROUPIER, write(output, first));
        referee.check(job, Peer.COLD_SPARK, write(output, second));
    }

    private Path write(OutputKind output, String rows) throws IOException, SQLException {
        String format = switch (output) {
            case CSV -> "csv";
            case LINES, SORTED_LINES -> "csv, header false, delimiter '|'";
            default -> "parquet";
        };
        Path written = Files.createTempDirectory(folder, "it's");
        List<String> parts = List.of(rows.split(" / (?=\\()"));
        try (DuckDb duckDb = new DuckDb()) {
            for (int part = 0; part < parts.size(); part++) {
                duckDb.execute("COPY (VALUES %s) TO %s (FORMAT %s)"
                        .formatted(parts.get(part), DuckDb.literal(written.resolve("part-" + part)), format));
            }
        }
        return written;
    }
}
