package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.planner.exchange.Choice;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the planner makes of a query as a whole. Partitions are made small, so that small tables fill several. */
class RelationalPlanningTest extends StepsTestBase {
    @Test
    void aSortComputesItsInputOnceAndSamplesWhatThatWrote() {
        execute("COPY (SELECT range * 7 % 30000 AS k FROM range(30000)) TO 'data/keys.csv'");

        run("""
        - read: {path: data/keys.csv, minPartitions: 3}
        - sort: {by: [k], partitions: 3}
        - write: {path: data/sorted}""");

        assertThat(runtime.metrics().total().getRecordsRead()).isEqualTo(30_000);
        assertThat(query("SELECT list(k) = range(30000) FROM 'data/sorted/*.parquet'"))
                .containsExactly("true");
        assertThat(query("SELECT count(*) BETWEEN 8000 AND 12000 FROM 'data/sorted/*.parquet' GROUP BY filename"))
                .containsExactly("true", "true", "true");
    }

    private static final String TABLES = """
            tables:
              - {name: sales, path: data/sales, minPartitions: 4}
              - {name: buyers, path: data/buyers, minPartitions: 2}
              - {name: towns, path: data/towns}
            steps:
            """;

    @BeforeEach
    void writeTables() throws IOException {
        policy = new ForcedPolicy(16 << 10, Map.of());
        table(
                "sales",
                IntStream.range(0, 4)
                        .mapToObj(
                                file -> "SELECT i AS id, i %% 8000 AS buyer, [i, i + 1] AS pair FROM range(%d, %d) r(i)"
                                        .formatted(file * 10_000, file * 10_000 + 10_000))
                        .toArray(String[]::new));
        table(
                "buyers",
                "SELECT i AS buyer, i % 100 AS town FROM range(4000) r(i)",
                "SELECT i AS buyer, i % 100 AS town FROM range(4000, 8000) r(i)");
        table("towns", "SELECT i AS town, 'town ' || i AS name FROM range(100) r(i)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sales, buyers, towns", "towns, sales, buyers", "buyers, sales, towns"})
    void theOrderOfTheTablesDoesNotChangeWhatIsShuffled(String from) {
        policy = new ForcedPolicy(16 << 10, Map.of(Choice.BROADCAST, false));

        assertThat(sql("SELECT count(*) FROM " + from
                        + " WHERE sales.buyer = buyers.buyer AND buyers.town = towns.town AND name = 'town 3'"))
                .containsExactly("400");
        assertThat(runtime.shuffledRecords()).isLessThan(1_000);
    }

    @Test
    void theJoinsOfStepsAreReorderedToo() {
        policy = new ForcedPolicy(16 << 10, Map.of(Choice.BROADCAST, false));

        assertThat(rows(TABLES + """
                - {from: sales, join: {with: buyers, using: [buyer]}}
                - join: {with: towns, using: [town]}
                - filter: name = 'town 3'
                - aggregate: {compute: [count(*)]}""")).containsExactly("400");
        assertThat(runtime.shuffledRecords()).isLessThan(1_000);
    }

    @Test
    void aGlobalCountOfDistinctValuesAndAGlobalRowNumberUseSeveralTasks() {
        assertThat(sql("SELECT count(DISTINCT buyer) FROM sales")).containsExactly("8000");
        assertThat(runtime.shuffledRecords())
                .as("each map's values, and each reducer's count")
                .isEqualTo(4 * 8000 + 2);

        run(
                TABLES
                        + "- sql: SELECT id, row_number() OVER w AS n, sum(id) OVER w AS total FROM sales WINDOW w AS (ORDER BY id)\n- write: {path: data/out}");
        assertThat(query("SELECT count(*) FROM glob('data/out/*.parquet')")).containsExactly("2");
        assertThat(query("SELECT count_if(n = id + 1 AND total = id * n / 2) FROM 'data/out/*.parquet'"))
                .containsExactly("40000");
    }

    @Test
    void aLateralUnnestNeedsNoShuffle() {
        run(TABLES
                + "- sql: SELECT id, element FROM sales, unnest(pair) AS elements(element)\n- write: {path: data/out}");

        assertThat(runtime.shuffles()).isZero();
        assertThat(query("SELECT count(*) FROM 'data/out/*.parquet'")).containsExactly("80000");
    }

    @Test
    void equalSubplansShareTheirShuffle() {
        String totals = "SELECT buyer, count(*) AS total FROM sales GROUP BY buyer";

        run(TABLES + "- sql: " + totals + " UNION ALL " + totals + "\n- write: {path: data/out}");

        assertThat(runtime.shuffles()).isEqualTo(1);
    }

    @Test
    void aNotInThatIsShuffledStillSeesANullInAnotherBucket() {
        policy = new ForcedPolicy(16 << 10, Map.of(Choice.BROADCAST, false));
        String count = "SELECT count(*) FROM sales WHERE id NOT IN (SELECT %s FROM buyers)";

        assertThat(sql(count.formatted("buyer"))).containsExactly("32000");
        assertThat(runtime.choices()).anyMatch(choice -> choice.contains("shuffles"));
        assertThat(sql(count.formatted("nullif(buyer, 5)"))).containsExactly("0");
    }

    @Test
    void aFilterAndAJoinsKeysLeaveOutFoldersAndFiles() {
        execute(
                "COPY (SELECT i AS id, i % 10 AS town FROM range(1000) r(i)) TO 'data/visits' (FORMAT parquet, PARTITION_BY (town))");

        assertThat(sql("SELECT count(*) FROM sales WHERE id BETWEEN 10000 AND 10009"))
                .containsExactly("10");
        assertThat(runtime.metrics().total().getRecordsRead()).isEqualTo(10_000);
        assertThat(sql("SELECT count(*) FROM 'data/visits' JOIN towns USING (town) WHERE name = 'town 3'"))
                .containsExactly("100");
        assertThat(runtime.metrics().total().getRecordsRead())
                .as("one folder, and the towns twice")
                .isEqualTo(300);
        assertThat(sql("SELECT count(*) FROM sales JOIN towns ON id = town")).containsExactly("100");
        assertThat(runtime.metrics().total().getRecordsRead()).isLessThan(11_000);
    }

    @Test
    void whatMustRunInOneTaskSaysWhy() {
        sql("SELECT max(m) FROM (SELECT lag(id) OVER (ORDER BY id) AS m FROM sales)");
        assertThat(runtime.choices())
                .anyMatch(choice -> choice.contains("runs in one task, since its window has no PARTITION BY"));
        sql("WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT town FROM r, buyers WHERE buyer = n + 1) FROM r");
        assertThat(runtime.choices())
                .anyMatch(choice -> choice.contains("runs in one task, since it is a recursive CTE"));
    }

    @Test
    void ranksWithNoOrderAreConstants() {
        assertThat(
                        sql(
                                "SELECT max(d), max(p) FROM (SELECT dense_rank() OVER () d, percent_rank() OVER () p FROM sales)"))
                .containsExactly("1,0.0");
        assertThat(runtime.choices()).noneMatch(choice -> choice.contains("runs in one task"));
    }

    private List<String> sql(String query) {
        return rows(TABLES + "- sql: |\n    " + query);
    }

    @Test
    void numberingTheRowsKeepsTheirOrder() {
        assertThat(sql("SELECT row_number() OVER (), id FROM sales LIMIT 2")).containsExactly("1,0", "2,1");
    }

    @Test
    void twoSamplesThatAreWrittenAlikeAreEachDrawn() {
        policy = new ForcedPolicy(16 << 10, Map.of(Choice.BROADCAST, false, Choice.FILTER_BY_KEYS, false));
        String sample = "(SELECT id FROM sales USING SAMPLE reservoir(10%))";

        assertThat(sql("SELECT count(*) < 2000 FROM " + sample + " a JOIN " + sample + " b USING (id)"))
                .containsExactly("true");
    }

    @Test
    void theKeysThatOneJoinPrunesByAreNotTakenForThoseOfAnother() {
        policy = new ForcedPolicy(1 << 20, Map.of(Choice.PRUNE_BY_KEYS, true));
        execute(
                "COPY (SELECT i AS town, i AS id FROM range(4) r(i)) TO 'data/visits' (FORMAT parquet, PARTITION_BY (town))");

        assertThat(sql("SELECT count(*) FROM (SELECT t.town FROM towns t LEFT JOIN 'data/visits' v ON v.town = t.town"
                        + " GROUP BY t.town HAVING count(v.id) = 0) unseen LEFT JOIN sales ON sales.id = unseen.town"))
                .containsExactly("96");
    }
}
