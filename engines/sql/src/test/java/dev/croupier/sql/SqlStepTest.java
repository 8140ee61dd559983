package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a {@code sql} step can name, and how it fails. */
class SqlStepTest extends StepsTestBase {
    private static final String TABLES = """
            tables:
              - {name: orders, path: data/orders, minPartitions: 2}
              - {name: missing, path: data/nowhere}
            steps:
            """;

    @BeforeEach
    void writeTables() throws IOException {
        table("orders", "SELECT 1 AS id, 10 AS customer, 5 AS amount", "SELECT 2 AS id, 20 AS customer, 7 AS amount");
        Files.writeString(data.resolve("customers.csv"), "customer,country\n10,PT\n20,NO\n");
    }

    @Test
    void itSeesTablesStepsItsInputAndPathsAndMixesWithVerbs() {
        parameters = Map.of("least", "6", "volume", "data");

        assertThat(rows(TABLES + """
                - {name: large, sql: SELECT * FROM ORDERS WHERE amount >= $least::INT}
                - {from: orders, select: [id, amount * 100 AS cents]}
                - sql: SELECT customers.country, cents FROM large JOIN input USING (id) JOIN '${volume}/customers.csv' USING (customer);
                - filter: cents > (SELECT min(amount) FROM orders)""")).containsExactly("NO,700");
        assertThat(rows("- sql: SELECT count(*) FROM read_csv('data/customers.csv'), \"data/orders\""))
                .containsExactly("4");
    }

    @Test
    void macrosServeLaterStepsAndSeeTheJobsClockAndParameters() {
        parameters = Map.of("text", "'; DROP TABLE orders; --");

        assertThat(rows(TABLES + """
                - sql: |
                    CREATE MACRO started() AS epoch_ms(now());  -- a comment; with a semicolon
                    CREATE OR REPLACE MACRO over(least) AS TABLE FROM orders WHERE amount > least;
                    CREATE MACRO age(x) AS x IS DISTINCT FROM 'n/a';
                    CREATE FUNCTION said() AS if(age('x'), $text || ';', '');
                    FROM over(6)
                - select: [id, started(), said()]"""))
                .containsExactly(
                        "2," + runtime.environment().startTime().toEpochMilli() + ",'; DROP TABLE orders; --;");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT sum(range(300000)[id + 1]) FROM orders",
                "SELECT count(*) FROM (SELECT unnest(GENERATE_SERIES(1, 300000)) AS n) WHERE n > 299997",
                "SELECT sum(length(left(repeat('x', 30000000), id))) FROM orders",
                "CREATE MACRO upto(n) AS range(n); SELECT sum(upto(300000)[id + 1]) FROM orders LIMIT 1 + 1",
                "SELECT hour(range('2024-01-01 02:00', DATE '2024-01-03', '1 hour')[2]) * len(list_resize([], 1))",
                "SELECT count(*) + len(range(len(range(1)))) FROM range(2) t(i), LATERAL (SELECT unnest(range(i + 1)) AS j) WHERE j = 0",
                "SELECT count(*) FROM orders o, unnest(range(2)) t(i) WHERE EXISTS (FROM range(9) u(j) WHERE lpad(j::TEXT, 2, '0') = '0' || o.id AND i < j)",
                "SELECT count(*) FROM (SELECT lpad(i::TEXT, 2, repeat('0', 1)) FROM range(3) t(i) GROUP BY lpad(i::TEXT, 2, repeat('0', 1)) LIMIT len(range(5)))"
            })
    void aLargeConstantIsLeftToTheTasks(String sql) {
        assertThat(rows(TABLES + "- sql: " + sql)).containsExactly("3");
    }

    @Test
    void aCteMayHaveTheNameOfTheTableThatItReads() {
        assertThat(rows(TABLES + """
                - sql: WITH orders AS (FROM orders WHERE id = 2) FROM orders
                - sql: WITH RECURSIVE input AS (SELECT id FROM input UNION SELECT id + 1 FROM input WHERE id < 3) FROM input""")).containsExactly("2", "3");
    }

    @Test
    void aReaderMeansThePathAndAQuotedNameTheTable() throws IOException {
        Files.writeString(data.resolve("CUSTOMERS.csv"), "customer\n30\n");

        assertThat(run("""
                tables: [{name: data/customers.csv, path: data/orders}]
                steps:
                - sql: |
                    SELECT (SELECT max(id) FROM 'data/customers.csv') AS id, (SELECT max(customer) FROM read_csv('data/customers.csv')) AS a,
                      (SELECT max(customer) FROM read_csv('data/CUSTOMERS.csv')) AS b, (SELECT max(id) FROM 'data/orders')
                - show: 1""")).contains("|  2 | 20 | 30 |", "FROM \"data/orders\"");
    }

    @Test
    void aSecondColumnOfOneNameGetsANumber() {
        assertThat(run(TABLES + "- sql: SELECT * FROM orders a, orders b\n- show: 0"))
                .contains("| amount | id_1 |");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT 1; SELECT 2                                 | one query
            DROP TABLE orders; SELECT 1                        | one query
            COPY orders TO 'data/copy'                         | write step
            CREATE MACRO f() AS 1                              | one query
            WITH d AS (DELETE FROM orders RETURNING id) FROM d | one query
            FROM '/etc/passwd'                                 | is absolute
            FROM 'data/../../secret.csv'                       | leaves its volume
            FROM 'ftp://localhost/a.csv'                       | has a scheme other than
            FROM read_text('/etc/passwd')                      | cannot be used in a job
            FROM glob('/*')                                    | cannot be used in a job
            FROM read_csv('data/customers.csv', header = 0)    | spec.tables
            FROM duckdb_settings()                             | cannot be used in a job
            FROM query('FROM read_blob(''/etc/passwd'')')      | file system
            SELECT current_setting('threads')                  | different answer in each task
            SELECT rowid FROM orders                           | no rowid
            SELECT $nothing                                    | $nothing is not declared
            SELECT ${day}                                      | is for paths
            PIVOT (FROM orders USING SAMPLE 1) ON id           | List them after IN
            FROM input                                         | no table or earlier step named input
            FROM order_lines                                   | There are: orders, missing.
            FROM missing                                       | table "missing" (read)
            """)
    void whatCannotRunIsRefusedBeforeAnythingDoes(String sql, String advice) {
        JobFailure failure = failure(TABLES + "- sql: |\n    " + sql + "\n- show: 1");

        assertThat(failure).hasMessageContaining(advice);
        assertThat(runtime.tasks()).isZero();
        assertThat(data.resolve("copy")).doesNotExist();
    }

    @Test
    void anErrorPointsAtItsPlaceInTheUsersText() {
        parameters = Map.of("long", "a value that is much longer than its name");

        assertThat(failure(TABLES + """
                - sql: |
                    CREATE MACRO one() AS 1;
                    SELECT 'é' || $long
                    FROM 'data/orders' WHERE $long <> '' AND amont > 0
                - show: 1"""))
                .hasMessageStartingWith("step 1 (sql): line 3, column 42: Binder Error: Referenced column \"amont\"")
                .hasMessageContaining(
                        "\n  FROM 'data/orders' WHERE $long <> '' AND amont > 0\n" + " ".repeat(43) + "^\n");
        assertThat(failure("- sql: SELECT 'é' FROM WHERE\n- show: 1"))
                .hasMessageContaining("line 1, column 17: syntax error");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            that: amount > 5, message: too small | too small: `amount > 5` is not true of every row
            that: nullif(amount, 7) > 0          | is not true of every row
            unique: [amount > 0]                 | several rows have the same amount > 0
            rows: {min: 3}                       | rows must be at least 3
            rows: {min: 0, max: 1}               | rows must be from 0 to 1
            """)
    void aFailedAssertShowsRowsAndPublishesNothing(String fields, String complaint) {
        JobFailure failure = failure(TABLES + "- {from: orders, write: {path: data/out}}\n- assert: {"
                + fields.replaceFirst("that: (nullif.*)", "that: '$1'") + "}");

        assertThat(failure.reason()).isEqualTo(FailureReason.BAD_DATA);
        assertThat(failure).hasMessageStartingWith("step 2 (assert): ").hasMessageContainingAll(complaint, "\n| ");
        assertThat(data.resolve("out")).doesNotExist();
    }

    @Test
    void anAssertThatHoldsHandsItsRowsOn() {
        assertThat(
                        rows(
                                TABLES
                                        + "- {from: orders, assert: {that: amount > 0, unique: [id], rows: {min: 2, max: 2}}}\n- select: [id]"))
                .containsExactly("1", "2");
    }

    @Test
    void theJobsCountOfPartitionsIsThatOfEachShuffleWithNoneOfItsOwn() {
        run("shuffle: {partitions: 5}\n" + TABLES + """
                - sql: SELECT customer, sum(amount) AS total FROM orders GROUP BY customer
                - aggregate: {by: [total], compute: [count(*)], partitions: 3}
                - write: {path: data/out}""");

        assertThat(runtime.tasks()).isEqualTo(2 + 5 + 3);
    }

    @Test
    void theBadRowsOfATableAreSetAsideOnlyIfItIsUsed() throws IOException {
        Files.writeString(data.resolve("in.csv"), "n\n1\ntwo\n");
        String tables =
                "tables: [{name: t, path: data/in.csv, columns: [n INTEGER], badRows: {path: data/bad}}]\nsteps:\n";

        assertThat(rows(tables + "- sql: SELECT 0")).containsExactly("0");
        assertThat(data.resolve("bad")).doesNotExist();
        assertThat(rows(tables + "- sql: FROM t")).containsExactly("1");
        assertThat(query("SELECT text FROM 'data/bad/*.csv'")).containsExactly("two");
    }

    @Test
    void aKeyFirstSeenLateInATableIsFound() throws IOException {
        Files.writeString(data.resolve("in.jsonl"), "{\"a\": 1}\n".repeat(150_000) + "{\"a\": 1, \"late\": 5}\n");

        assertThat(rows("- sql: SELECT sum(a), max(late) FROM 'data/in.jsonl'")).containsExactly("150001,5");
    }
}
