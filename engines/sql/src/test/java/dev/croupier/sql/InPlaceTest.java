package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.commit.Pins;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A job that replaces the plain folder that it reads. */
class InPlaceTest extends StepsTestBase {
    private static final String DOUBLE =
            "[{read: {path: data/t}}, {select: ['* REPLACE (2 * n AS n)']}, {write: {path: data/t, mode: overwrite}}]";

    @Test
    void overwritesIt() throws IOException {
        table("t", "SELECT 1 AS n", "SELECT 2 AS n");
        run(DOUBLE);
        run(DOUBLE);
        assertThat(rows("- read: {path: data/t}")).containsExactlyInAnyOrder("4", "8");
    }

    @Test
    void orThePartitionsThatItReads() {
        run("[{sql: 'SELECT i AS n, i AS part FROM range(1, 3) t(i)'}, {write: {path: data/t, partitionBy: [part]}}]");
        String part = DOUBLE.replaceFirst("data/t", "data/t/part=2");
        assertThat(failure(part)).hasMessageContaining("may not write where it reads");
        run(part.replace("mode: overwrite", "mode: overwritePartitions, partitionBy: [part]"));
        assertThat(rows("- read: {path: data/t}")).containsExactlyInAnyOrder("1,1", "4,2");
    }

    @Test
    void butNeitherAppendsNorReadsAfterwards() throws IOException {
        table("t", "SELECT 1 AS n");
        assertThat(failure(DOUBLE.replace("overwrite", "append"))).hasMessageContaining("may not write where it reads");
        assertThat(failure(DOUBLE.replace("}}]", "}}, {read: {path: data/t}}, {show: 1}]")))
                .hasMessageContaining("may not write where it reads");
    }

    @Test
    void failsIfAnotherJobHasAddedToIt() throws IOException {
        table("t", "SELECT 1 AS n");
        assertThatThrownBy(() -> drive(
                        DOUBLE,
                        "job",
                        new Pins(),
                        () -> run("[{sql: SELECT 5 AS n}, {write: {path: data/t, mode: append}}]")))
                .hasMessageContaining("data/t has changed since the job read it");
        assertThat(rows("- read: {path: data/t}")).containsExactlyInAnyOrder("1", "5");
    }
}
