package dev.croupier.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanAgainTest {
    @Test
    void aJobWhoseTaskOutgrowsTheFirstRowsCompletes(@TempDir Path path) throws IOException {
        JobFolder folder = new JobFolder(path);
        folder.file("data/in.csv", "k,n\n,\n" + ("x".repeat(10_000) + ",1\n").repeat(120) + "y,2.5\n");

        Outcome outcome = Outcome.run(folder.job(
                "read: {path: data/in.csv, minPartitions: 2}",
                "aggregate: {compute: [sum(n) AS total]}",
                "write: {path: data/out, format: csv, mode: append}",
                "show: 1"));

        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(folder.rows("data/out")).containsExactly("122.5");
        assertThat(outcome.out()).containsOnlyOnce("122.5");
        assertThat(outcome.err()).contains("step 1 infers its columns from all rows", "Skipped 1 empty row");
    }
}
