package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.planner.exchange.Choice;
import dev.croupier.planner.exchange.Policy;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the planner chooses from sizes. Partitions are made small, so that small tables fill several. */
class AdaptiveTest extends StepsTestBase {
    private static final int SMALLEST = 16 << 10;
    private static final String SALES = "- {name: sales, read: {path: data/sales, minPartitions: 4}}\n";
    private static final String BUYERS = "- {name: buyers, read: {path: data/buyers, minPartitions: 4}}\n";
    private static final String COUNT = "\n- aggregate: {compute: [count(*) AS total]}";

    @BeforeEach
    void writeTables() throws IOException {
        policy = new ForcedPolicy(SMALLEST, Map.of());
        inFiles("sales", 4, 40_000, "i AS id, i % 8000 AS buyer, if(i % 8 < 4, 7, i % 8000) AS favourite");
        inFiles("buyers", 4, 8000, "i AS buyer, i % 100 AS town");
    }

    @Test
    void aSmallTableIsReadByEachTaskOfAJoinAndNothingIsShuffled() {
        assertThat(rows(BUYERS + SALES + "- join: {with: buyers, using: [buyer]}" + COUNT))
                .containsExactly("40000");
        assertThat(runtime.choices())
                .containsExactly("step 3 (join) reads all of \"buyers\" in each task, since it is small");
        assertThat(runtime.shuffledRecords()).as("the counts of the four tasks").isEqualTo(4);
    }

    @Test
    void aSideThatTurnsOutSmallIsBroadcastAndTheOtherIsNotShuffled() {
        String local = BUYERS + "- {name: local, filter: town = 3}\n";
        assertThat(rows(local + SALES + "- join: {with: local, using: [buyer]}\n- aggregate: {compute: [count(id)]}"))
                .containsExactly("400");
        assertThat(runtime.choices())
                .containsExactly("step 4 (join) broadcasts \"local\" (80 rows), since it fits in each task");
        assertThat(runtime.shuffledRecords()).isEqualTo(80 + 4);
    }

    @Test
    void aSideThatTurnsOutLargeIsNotBroadcast() {
        taskMemory = 48 << 20;
        String many = BUYERS + "- {name: many, select: [buyer * 150 + unnest(range(150)) AS id]}\n";
        assertThat(rows(many + SALES + "- join: {with: many, using: [id], type: left}" + COUNT))
                .containsExactly("40000");
        assertThat(runtime.choices()).noneMatch(choice -> choice.contains("broadcasts"));
        assertThat(runtime.shuffledRecords()).isGreaterThan(8000 * 150);
    }

    @ParameterizedTest
    @CsvSource({"left, 8", "semi, 1", "anti, 3", "full, 40003"})
    void aPreservedSideIsNeverRepeatedHoweverSmall(String type, String total) throws IOException {
        table("few", "SELECT unnest([5, -1, -2, -3])::BIGINT AS buyer");
        for (boolean inline : new boolean[] {true, false}) {
            policy = new ForcedPolicy(
                    1, Map.of(Choice.BROADCAST, true, Choice.INLINE, inline, Choice.SPLIT_HOT_BUCKETS, true));
            assertThat(rows(SALES
                            + "- {name: few, read: {path: data/few}}\n- join: {with: sales, using: [buyer], type: "
                            + type + "}" + COUNT))
                    .containsExactly(total);
            assertThat(runtime.choices()).noneMatch(choice -> choice.matches(".*(broadcasts|all of) \"few\".*"));
        }
    }

    @Test
    void rowsThatMatchNothingOfAPreservedSideAreNotShuffled() {
        policy = new ForcedPolicy(SMALLEST, Map.of(Choice.BROADCAST, false));
        assertThat(rows(SALES + BUYERS + """
                - {name: local, filter: town = 3}
                - join: {with: sales, using: [buyer], type: left}""" + COUNT)).containsExactly("400");
        assertThat(runtime.choices())
                .contains("step 4 (join) drops the rows of \"sales\" whose keys are not in \"local\"");
        assertThat(runtime.shuffledRecords()).isEqualTo(80 + 400);
    }

    @Test
    void aHotKeyIsSplitAndAnEvenJoinIsNot() {
        policy = new ForcedPolicy(SMALLEST, Map.of(Choice.BROADCAST, false, Choice.FILTER_BY_KEYS, false));
        String join = BUYERS + SALES + "- join: {with: buyers, match: sales.%s = buyers.buyer, select: [id]}"
                + "\n- aggregate: {compute: [max(id)]}";
        assertThat(rows(join.formatted("favourite"))).containsExactly("39999");
        assertThat(runtime.choices()).anyMatch(choice -> choice.startsWith("step 3 (join) splits 1 hot bucket over"));
        assertThat(rows(join.formatted("buyer"))).containsExactly("39999");
        assertThat(runtime.choices()).singleElement().asString().startsWith("step 3 (join) shuffles");
    }

    @Test
    void theTasksOfAHotKeyAreNotTakenToHoldAllItsRows() {
        policy = new ForcedPolicy(SMALLEST, Map.of(Choice.BROADCAST, false));
        assertThat(rows(BUYERS + SALES + """
                - join: {with: buyers, match: favourite = buyers.buyer, select: [favourite, id]}
                - aggregate: {by: [favourite], compute: [count(DISTINCT id) AS total]}
                - filter: total > 100""")).containsExactly("7,20005");
    }

    @Test
    void smallBucketsAreMergedAndThenSortedWithNoFurtherShuffle() {
        assertThat(rows(SALES + """
                - aggregate: {by: [id % 3 AS rest], compute: [count(*) AS total]}
                - sort: {by: [rest]}""")).containsExactly("0,13334", "1,13333", "2,13333");
        assertThat(runtime.choices()).containsExactly("step 2 (aggregate) merges 2 buckets into 1");
        assertThat(runtime.shuffles()).isEqualTo(1);
    }

    @Test
    void aCountThatTheUserGivesIsKept() {
        run(SALES + """
                - aggregate: {by: [id % 3 AS rest], compute: [count(*) AS total], partitions: 5}
                - write: {path: data/totals}""");
        assertThat(runtime.choices()).isEmpty();
        assertThat(runtime.tasks()).isEqualTo(4 + 5);
    }

    @Test
    void rowsThatOutgrowTheirBucketsAreDealtAgain() {
        policy = Policy.STANDARD;
        taskMemory = 48 << 20;
        assertThat(rows(BUYERS + """
                - select: [unnest(range(1200)) % 2 AS parity, town]
                - aggregate: {by: [town], compute: [count(DISTINCT parity) AS kinds]}
                - aggregate: {compute: [sum(kinds)]}""")).containsExactly("200");
        assertThat(runtime.choices()).anyMatch(choice -> choice.startsWith("step 3 (aggregate) repartitions into"));
    }

    @Test
    void mapsOfALongStageCombineOnlyIfKeysRepeat() throws IOException {
        inFiles("long", 8, 8000, "i AS id, i % 10 AS digit");
        String steps = "- read: {path: data/long, minPartitions: 8}\n- aggregate: {by: [%s], compute: [count(*) AS n]}";
        assertThat(rows(steps.formatted("id") + COUNT)).containsExactly("8000");
        assertThat(runtime.choices()).anyMatch(choice -> choice.contains("does not combine"));
        assertThat(rows(steps.formatted("digit") + COUNT)).containsExactly("10");
        assertThat(runtime.choices()).noneMatch(choice -> choice.contains("does not combine"));
    }

    @Test
    void aSampleOfFewRowsDoesNotStopMapsFromCombining() throws IOException {
        inFiles("long", 8, 8000, "i AS id, i % 10 AS digit");
        assertThat(rows("""
                - read: {path: data/long, minPartitions: 8}
                - filter: id >= 997
                - aggregate: {by: [digit], compute: [count(*) AS n]}""" + COUNT)).containsExactly("10");
        assertThat(runtime.shuffledRecords()).isEqualTo(3 + 7 * 10);
    }

    @Test
    void noTaskRepeatsWhatIsSmallButCostly() throws IOException {
        inFiles("crumbs", 40, 40, "i AS id");
        for (String small : List.of(
                "- {name: small, read: {path: data/crumbs}}",
                "- read: {path: data/sales/0.parquet}\n- {name: small, aggregate: {compute: [max(id) AS id]}}")) {

            rows(small + "\n" + SALES + "- join: {with: small, using: [id]}" + COUNT);
            assertThat(runtime.choices()).as(small).anyMatch(choice -> choice.contains("broadcasts \"small\""));
        }
    }

    @Test
    void noTaskRepeatsAJoinThatMultipliesItsRows() throws IOException {
        policy = new ForcedPolicy(1 << 20, Map.of(Choice.PRUNE_BY_KEYS, false));
        inFiles("twins", 1, 1000, "i AS id, i % 2 AS parity");

        rows("""
                - {name: twins, read: {path: data/twins}}
                - {name: pairs, join: {with: twins, as: other, using: [parity], select: [twins.id + other.id AS id]}}
                """ + SALES + "- join: {with: pairs, using: [id], type: left}" + COUNT);

        assertThat(runtime.choices()).isNotEmpty().noneMatch(choice -> choice.contains("all of \"pairs\""));
    }

    @Test
    void wideRowsAreSpreadByTheirBytes() throws IOException {
        policy = new ForcedPolicy(1 << 20, Map.of());
        inFiles("wide", 2, 500, "i AS id, repeat(md5(i::VARCHAR), 250) AS text");
        for (String step : List.of("sort: {by: [id]}", "repartition: {by: [id]}")) {
            run("- read: {path: data/wide}\n- " + step + "\n- write: {path: data/out, mode: overwrite}");
            assertThat(query("SELECT count(*) FROM glob('data/out/*.parquet')")).containsExactly("2");
        }
    }

    @Test
    void aFailureInASideThatEachTaskComputesNamesItsStep() {
        policy = Policy.STANDARD;
        String odd = BUYERS + "- {name: odd, select: [\"('x' || buyer)::BIGINT AS id\"]}\n";
        assertThat(failure(odd + SALES + "- join: {with: odd, using: [id]}" + COUNT + "\n- show: 1"))
                .hasMessageStartingWith("step 2 \"odd\" (select): Conversion Error");
    }

    @Test
    void aShowOfRowsThatMayMultiplyIsNoWorkForTheDriver() {
        policy = Policy.STANDARD;
        String one = "- read: {path: data/buyers/0.parquet}\n";
        assertThat(rows(one + COUNT)).containsExactly("2000");
        assertThat(runtime.takes()).isEqualTo(1);
        assertThat(rows(one + "- select: [unnest(range(3)) AS copy]" + COUNT)).containsExactly("6000");
        assertThat(runtime.takes()).isZero();
    }

    private void inFiles(String name, int files, int rows, String items) throws IOException {
        table(
                name,
                IntStream.range(0, files)
                        .mapToObj(file -> "SELECT %s FROM range(%d, %d) r(i)"
                                .formatted(items, rows / files * file, rows / files * (file + 1)))
                        .toArray(String[]::new));
    }
}
