package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StepRowsTest extends StepsTestBase {
    @BeforeEach
    void tables() throws IOException {
        table(
                "big",
                "SELECT i, i % 10 AS k FROM range(5000) t(i)",
                "SELECT i, i % 10 AS k FROM range(5000, 9000) t(i)");
        table("small", "SELECT i AS k, [i, i] AS pair FROM range(12) t(i)");
    }

    @Test
    void eachStepOfAStageIsCounted() {
        run("""
                - read: {path: data/big, minPartitions: 2}
                - filter: i % 3 = 0
                - select: ["unnest([i, k]) AS value"]
                - write: {path: data/out}
                """);

        assertThat(counts())
                .containsExactly(
                        entry("step 1 (read)", 9000L),
                        entry("step 2 (filter)", 3000L),
                        entry("step 3 (select)", 6000L));
    }

    @Test
    void whatEveryTaskReadsCountsOnce() {
        run("""
                - {name: small, read: {path: data/small}}
                - {name: known, filter: k % 11 < 10}
                - read: {path: data/big, minPartitions: 2}
                - join: {with: known, using: [k], type: left}
                - write: {path: data/out}
                """);

        assertThat(runtime.tasks()).isEqualTo(2);
        assertThat(counts())
                .contains(
                        entry("step 1 \"small\" (read)", 12L),
                        entry("step 2 \"known\" (filter)", 11L),
                        entry("step 4 (join)", 9000L));
    }

    @Test
    void soDoRowsOfWhichNoColumnOrOnlyANestedOneIsNeeded() {
        assertThat(rows("""
                - read: {path: data/small}
                - filter: k % 2 = 0
                - aggregate: {compute: ["count(*) AS n"]}
                """)).containsExactly("6");
        assertThat(counts()).contains(entry("step 2 (filter)", 6L), entry("step 3 (aggregate)", 1L));

        run("[{read: {path: data/small}}, {select: [pair || pair AS four]}, {write: {path: data/out}}]");
        assertThat(counts()).contains(entry("step 2 (select)", 12L));
    }

    @Test
    void aStepThatIsComputedTwiceIsListedTwice() {
        run("""
                - {name: odd, sql: "FROM 'data/small' WHERE k % 2 = 1"}
                - sql: SELECT k FROM odd UNION ALL SELECT k + 1 FROM odd
                - select: [k * 2 AS twice]
                - write: {path: data/out}
                """);

        assertThat(counts())
                .contains(
                        entry("step 1 \"odd\" (sql)", 6L),
                        entry("step 1 \"odd\" (sql) #2", 6L),
                        entry("step 2 (sql)", 12L),
                        entry("step 3 (select)", 12L));
    }

    private Map<String, Long> counts() {
        Map<String, Long> counts = new LinkedHashMap<>();
        runtime.metrics()
                .total()
                .getStepsList()
                .forEach(step -> counts.merge(step.getStep(), step.getRows(), Long::sum));
        return counts;
    }
}
