package dev.croupier.sql.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random queries give what one DuckDB does, whatever the planner chooses. Each batch has one policy.
 * {@code -Dbatches=4000 -DfirstBatch=0} runs more of them, or others.
 */
class RandomQueriesTest {
    private static final int QUERIES_IN_A_BATCH = 25;
    private static final int QUICK_BATCHES = 3;

    private static Oracle oracle;

    @BeforeAll
    static void createTables(@TempDir Path folder) throws IOException {
        oracle = Oracle.withoutOptimizer(folder);
        RandomQuery.createTables(oracle);
    }

    @AfterAll
    static void close() {
        System.out.println(
                "Compared " + oracle.compared() + " random queries, of which " + oracle.withRows() + " gave rows");
        oracle.close();
    }

    static LongStream batches() {
        long first = Long.getLong("firstBatch", 0);
        return LongStream.range(first, first + Long.getLong("batches", QUICK_BATCHES));
    }

    static LongStream moreBatches() {
        return LongStream.range(QUICK_BATCHES, 15);
    }

    @ParameterizedTest(name = "batch {0}")
    @MethodSource("batches")
    void randomQueriesAgreeWithOneProcess(long batch) {
        List<Oracle.Query> queries = LongStream.range(batch * QUERIES_IN_A_BATCH, (batch + 1) * QUERIES_IN_A_BATCH)
                .mapToObj(RandomQuery::of)
                .toList();
        int before = oracle.compared();

        assertThat(oracle.differences(queries, Oracle.policy(batch), 2 + (int) (batch % 2)))
                .isEmpty();
        assertThat(oracle.compared() - before).isGreaterThan(QUERIES_IN_A_BATCH / 2);
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {56_970, 181_688})
    void soDoThoseThatDuckDbsOptimizerGetsWrong(long seed) {
        int before = oracle.compared();

        assertThat(oracle.differences(List.of(RandomQuery.of(seed)), Oracle.policy(seed / QUERIES_IN_A_BATCH), 2))
                .isEmpty();
        assertThat(oracle.compared()).isEqualTo(before + 1);
    }

    @Tag("slow")
    @ParameterizedTest(name = "batch {0}")
    @MethodSource("moreBatches")
    void soDoManyMore(long batch) {
        randomQueriesAgreeWithOneProcess(batch);
    }
}
