package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.duckdb.Sql;
import dev.croupier.planner.exchange.Choice;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is shuffled, and how often. */
class PlanningTest extends StepsTestBase {
    private static final String READ = "- {name: events, read: {path: data/events, minPartitions: 4}}\n";

    @BeforeEach
    void writeEvents() throws IOException {
        table(
                "events",
                IntStream.range(0, 4)
                        .mapToObj(file -> "SELECT i AS id, i % 50 AS visitor, md5(i::VARCHAR) AS payload FROM range("
                                + file + ", 4000, 4) r(i)")
                        .toArray(String[]::new));
    }

    @Test
    void rowsThatAreGroupedAlreadyAreNotShuffledAgain() {
        assertThat(rows(READ + """
                - window: {by: [visitor], orderBy: [id], compute: [row_number() OVER w AS visit], partitions: 3}
                - {name: renamed, select: [visitor AS who, visit]}
                - distinct: {by: [who, visit % 2], orderBy: [visit]}
                - aggregate: {by: [who], compute: [sum(visit) AS total]}
                - filter: who = 7""")).containsExactly("7,3");
        assertThat(runtime.shuffles()).isEqualTo(1);
    }

    @Test
    void aJoinShufflesOnlyTheSideThatIsNotInPlace() {
        policy = new ForcedPolicy(1 << 20, Map.of(Choice.BROADCAST, false));

        assertThat(rows(READ + """
                - {name: totals, aggregate: {by: [visitor], compute: [count(*) AS total], partitions: 3}}
                - {from: events, join: {with: totals, using: [visitor]}}
                - aggregate: {by: [visitor], compute: [sum(total) AS squared]}
                - filter: visitor + 0 = 7""")).containsExactly("7,6400");
        assertThat(runtime.shuffles()).isEqualTo(2);
    }

    @Test
    void columnsThatNothingUsesAreNotShuffled() {
        String steps = READ + """
                - select: ["*", upper(payload) AS loud]
                - repartition: {partitions: 2}
                - aggregate: {compute: [max(%s)]}""";
        rows(steps.formatted("loud"));
        long withPayload = runtime.shuffledBytes();

        assertThat(rows(steps.formatted("visitor"))).containsExactly("49");
        assertThat(runtime.shuffledBytes()).isLessThan(withPayload / 10);
    }

    @Test
    void aFilterAfterAJoinIsAppliedBeforeItsShuffle() {
        assertThat(rows("- {name: other, read: {path: data/events}}\n" + READ + """
                - join: {with: other, using: [id], select: [id, other.visitor AS theirs], partitions: 3}
                - filter: id < 100 AND theirs = 7"""))
                .containsExactlyInAnyOrder("7,7", "57,7");
        assertThat(runtime.shuffledRecords()).isEqualTo(100 + 2);
    }

    @Test
    void aFilterThatCanFailStaysAfterTheStepThatProtectsIt() throws IOException {
        table("texts", "SELECT 1 AS id, '5' AS text UNION ALL SELECT -1, 'five'");

        assertThat(rows("""
                - read: {path: data/texts}
                - filter: length(text) = 1
                - repartition: {partitions: 3}
                - filter: text::INTEGER > 0""")).containsExactly("1,5");
    }

    @Test
    void aLimitAfterASortShufflesOnlyEachTasksTopRows() {
        assertThat(rows(READ + """
                - sort: {by: [id DESC], partitions: 7}
                - select: [id]
                - limit: 3""")).containsExactly("3999", "3998", "3997");
        assertThat(runtime.shuffledRecords()).isEqualTo(4 * 3);
    }

    @Test
    void aSortSpreadsRowsEvenlyThoughItsFirstKeyIsOneValue() {
        run(READ + """
                - sort: {by: [id // 10000, payload DESC], partitions: 5}
                - write: {path: data/sorted}""");

        assertThat(
                        query(
                                "SELECT count(*) BETWEEN 650 AND 950 FROM read_parquet('data/sorted/*.parquet', filename = true) GROUP BY filename"))
                .containsExactly("true", "true", "true", "true", "true");
        assertThat(query("SELECT payload FROM 'data/sorted/*.parquet'"))
                .hasSize(4000)
                .isSortedAccordingTo(Comparator.reverseOrder());
    }

    @Test
    void aSortByOneSmallKeyHasRangesToo() {
        assertThat(rows(READ + """
                - select: [visitor::TINYINT - 25 AS small]
                - distinct: {}
                - sort: {by: [small], partitions: 5}
                - filter: small % 20 = 0""")).containsExactly("-20", "0", "20");
    }

    @Test
    void theFirstRowOfEachKeyIsFoundInAFileThatTasksShare() {
        String file = data.resolve("large.parquet").toString();
        query("COPY (SELECT i AS id, i % 3 AS k, 'v' || i AS v FROM range(10000) r(i)) TO " + Sql.literal(file)
                + " (ROW_GROUP_SIZE 2048, RETURN_FILES)");
        String read = "- read: {path: data/large.parquet, minPartitions: 3}\n";
        List<String> last = List.of("9999,0,v9999", "9998,2,v9998", "9997,1,v9997");

        assertThat(rows(read + "- distinct: {by: [k], orderBy: [id DESC]}")).hasSameElementsAs(last);
        assertThat(rows(read + "- sort: {by: [id DESC]}\n- limit: 3")).isEqualTo(last);
    }

    @Test
    void aStarMayLeaveNoColumn() {
        assertThat(rows(READ + """
                - aggregate: {compute: [count(*) AS total]}
                - select: ["* EXCLUDE (total)", total + 1 AS more]""")).containsExactly("4001");
    }

    @Test
    void aSmallLeftSideIsPaddedOnceAndALimitIsGlobal() throws IOException {
        table("left", "FROM range(1, 4) r(id)");
        table(
                "right",
                "SELECT 1::BIGINT id UNION ALL FROM range(100, 125)",
                "FROM range(125, 150) r(id)",
                "FROM range(150, 175) r(id)",
                "FROM range(175, 200) r(id)");
        String right = "- {name: r, read: {path: data/right, minPartitions: 4}}\n";

        assertThat(rows(right + """
                - {name: l, read: {path: data/left}}
                - join: {with: r, type: left, match: l.id = r.id, select: [l.id, r.id AS found], partitions: 7}""")).containsExactlyInAnyOrder("1,1", "2,NULL", "3,NULL");
        List<String> first = IntStream.concat(IntStream.of(1), IntStream.rangeClosed(100, 128))
                .mapToObj(String::valueOf)
                .toList();
        assertThat(rows(right + "- sort: {by: [id], partitions: 7}\n- limit: 30"))
                .isEqualTo(first);
        assertThat(rows(right + "- limit: 30")).isEqualTo(first);
    }

    @Test
    void randomValuesAreTheSameForEveryStepThatUsesThem() {
        assertThat(rows(READ + """
                - {name: drawn, select: [id, random() AS draw]}
                - join: {with: drawn, as: again, using: [id], select: [drawn.draw = again.draw AS same], partitions: 3}
                - aggregate: {compute: [count_if(same)]}""")).containsExactly("4000");
    }

    @Test
    void theClockIsTheJobsStartInEveryTask() {
        List<String> rows = rows(READ + """
                - select: [epoch_ms(now()), current_date = now()::DATE, localtimestamp = ago(INTERVAL 0 DAY)::TIMESTAMP]
                - distinct: {}""");

        assertThat(rows).containsExactly(runtime.environment().startTime().toEpochMilli() + ",true,true");
    }

    @Test
    void theLongestJobRuns() {
        String steps = "- select: [id + 1 AS id]\n- filter: id % 4000 <> -1\n".repeat(98);

        assertThat(rows(READ + steps + "- aggregate: {compute: [min(id)]}")).containsExactly("98");
    }

    @Test
    void aStepJoinedWithItselfAgainAndAgainDoesNotDoubleThePlan() {
        String steps = IntStream.range(0, 25)
                .mapToObj(i ->
                        "- {name: s%d, join: {with: s%d, as: again, using: [id], type: semi}}\n".formatted(i + 1, i))
                .collect(Collectors.joining());

        assertThat(rows("- read: {path: data/events}\n- {name: s0, filter: id = 1}\n" + steps + "- select: [id]"))
                .containsExactly("1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            aggregate: {compute: [first(id)]}                                                  | 3999
            distinct: {by: [visitor % 1]}; select: [id]                                        | 3999
            window: {compute: [row_number() OVER w AS place]}; filter: place = 2; select: [id] | 3998
            select: [sum(id)]                                                                  | 7998000
            filter: id > (SELECT max(id) - 1 FROM events); select: [id]                        | 3999
            join: {with: events, as: e, type: anti, match: sorted.id < e.id, select: [id]}     | 3999
            """)
    void verbsTakeWhatNeedsAllTheRowsOrTheirOrder(String steps, String value) {
        assertThat(rows(READ + "- {name: sorted, sort: {by: [id DESC], partitions: 3}}\n- "
                        + steps.replace("; ", "\n- ")))
                .containsExactly(value);
    }
}
