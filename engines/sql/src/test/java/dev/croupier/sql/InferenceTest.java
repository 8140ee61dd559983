package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole jobs over files whose first rows do not settle their columns. */
class InferenceTest extends StepsTestBase {
    /** This many rows with {@link #PAD} are more than the sample. */
    private static final int MANY = 120;

    private static final String PAD = "x".repeat(10_000);

    @Test
    void aKeyFirstSeenAtLine30000IsAColumn() throws IOException {
        json(
                "{'id': 1, 'note': '" + "x".repeat(40) + "'}\n",
                29_999,
                "{'id': 2, 'late': 5}\n{'later': {'on': true}}\n");
        assertThat(rows("- read: {path: data/a.json, minPartitions: 3}\n- filter: id IS DISTINCT FROM 1"))
                .containsExactly("2,NULL,5,NULL", "NULL,NULL,NULL,{'on': true}");
        assertThat(rows("- read: {path: data/a.json}\n- aggregate: {compute: [sum(late) AS s, count(*) AS n]}"))
                .containsExactly("5,30001");
        assertThat(rows("- read: {path: data/a.json, columns: [late INT]}\n- filter: late > 0"))
                .containsExactly("5");
        assertThat(failure("- read: {path: data/a.json}\n- select: [never]\n- show: 1"))
                .hasMessageContaining("never");
    }

    @Test
    void declaredKeysMayComeLateButOneMustCome() throws IOException {
        json("{'userId': 1, 'pad': '" + PAD + "'}\n", MANY, "{'user_id': 2}\n");
        assertThat(rows("- read: {path: data/a.json, columns: [user_id INT]}\n- filter: user_id > 0"))
                .containsExactly("2");
        assertThat(rows("- read: {path: data/a.json, columns: [user_id INT], badRows: {path: data/bad}}"))
                .hasSize(MANY + 1);
        assertThat(failure("- read: {path: data/a.json, columns: [customer INT]}\n- write: {path: data/out}"))
                .hasMessageContainingAll("step 1 (read)", "[customer]", "no row has", "[userId, pad, user_id]");
        assertThat(data.resolve("out")).doesNotExist();
    }

    @Test
    void aKeyThatStartsNullIsAppendedToANestedColumn() throws IOException {
        String append = "- read: {path: data/a.json}\n- write: {path: data/out, mode: append}";
        json("", 0, "{'pad': 'first', 's': {'x': 1}, 'xs': [[1]]}\n");
        run(append);
        json("{'pad': '" + PAD + "', 's': null, 'xs': []}\n", MANY, "{'pad': 'last', 's': {'x': 2}, 'xs': [[2]]}\n");
        run(append);
        assertThat(rows("- read: {path: data/out}\n- aggregate: {compute: [count(*), sum(s.x), 'sum(xs[1][1])']}"))
                .containsExactly("122,3,3");
    }

    @Test
    void aFractionAfterAMillionIntegersIsAddedUp() throws IOException {
        Files.writeString(data.resolve("a.csv"), "n\n" + "1\n".repeat(1_000_000) + "2.5\n");
        assertThat(rows("- read: {path: data/a.csv, minPartitions: 2}\n- aggregate: {compute: [sum(n) AS s]}"))
                .containsExactly("1000002.5");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            1 => 9223372036854775808 => DECIMAL(38,0),9223372036854775808
            1 => 2,5 => DOUBLE,2.5
            1 => NaN => DOUBLE,nan
            1.5 => 0.12345678901234567891 => DECIMAL(38,20),0.12345678901234567891
            1.5 => 9007199254740993 => DECIMAL(38,1),9007199254740993.0
            '' => 12 => BIGINT,12
            '' => 31/01/2024 => DATE,2024-01-31
            '' => Route 66 => VARCHAR,Route 66
            """)
    void aLaterValueWidensItsColumn(String usual, String late, String expected) throws IOException {
        csv(usual, "last;" + late + "\n");
        assertThat(rows("- read: {path: data/a.csv, minPartitions: 3}\n- filter: k = 'last'\n"
                        + "- select: [typeof(v) AS type, v]"))
                .containsExactly(expected);
    }

    @Test
    void aStepMayNeedTheTypeOfAColumnThatStartsEmpty() throws IOException {
        csv("", "last;21\n");
        assertThat(rows("- read: {path: data/a.csv}\n- aggregate: {compute: [sum(v * 2) AS s]}"))
                .containsExactly("42");
    }

    @Test
    void nestedValuesWidenToo() throws IOException {
        json(
                "{'pad': '" + PAD + "', 's': {'xs': [1], 'ys': [], 'z': null}}\n",
                MANY,
                "{'s': {'xs': [2.5], 'ys': [{'a': 1}], 'z': 3, 'new': 'n'}}\n");
        assertThat(rows("- read: {path: data/a.json}\n- filter: pad IS NULL\n- select: [s]"))
                .containsExactly("{'xs': [2.5], 'ys': [{'a': 1}], 'z': 3, 'new': n}");
    }

    @Test
    void otherMisfitsStayBadRows() throws IOException {
        csv("1", "a;n/a\nb;2.5\nc;1e999\nd;007\n");
        String sum = "\n- aggregate: {compute: [sum(v) AS s]}";
        assertThat(failure("- read: {path: data/a.csv}" + sum + "\n- show: 1"))
                .hasMessageContainingAll("line 122", "'n/a'");
        assertThat(rows("- read: {path: data/a.csv, badRows: {path: data/bad, max: 3}}" + sum))
                .containsExactly("122.5");
        assertThat(query("SELECT text FROM read_csv('data/bad/*.csv', delim = ',') ORDER BY line"))
                .containsExactly("a;n/a", "c;1e999", "d;007");
    }

    @Test
    void aJobThatIsPlannedAgainShowsAndAppendsOnce() throws IOException {
        csv("1", "last;2.5\n");
        Files.writeString(data.resolve("small.csv"), "word\nonce\n");
        String printed = run("""
                - read: {path: data/small.csv}
                - show: 5
                - write: {path: data/first, mode: append}
                - read: {path: data/a.csv}
                - aggregate: {compute: [sum(v) AS s]}
                - write: {path: data/second, mode: append}
                """);
        assertThat(printed).containsOnlyOnce("once");
        assertThat(query("FROM 'data/first/*.parquet'")).containsExactly("once");
        assertThat(query("FROM 'data/second/*.parquet'")).containsExactly("122.5");
        assertThat(runtime.choices()).anyMatch(choice -> choice.startsWith("step 4 infers its columns from all rows"));
    }

    @Test
    void aWordAmongNumbersIsNamedThoughAStepCannotBindItsColumn() throws IOException {
        Files.writeString(data.resolve("a.csv"), "id,amount\n1,n/a\n2,80.25\n3,19.99\n4,3400.75\n");
        JobFailure failure = failure("- read: {path: data/a.csv}\n- select: [amount * 2 AS twice]\n- show: 9");
        assertThat(failure.reason()).isEqualTo(FailureReason.BAD_DATA);
        assertThat(failure)
                .hasMessageContainingAll("column 'amount'", "'n/a' (data/a.csv, line 2)", "options.nullValues")
                .hasMessageNotContaining("Candidate");
    }

    @Test
    void allUnclearColumnsAreReportedBeforeAnyTask() throws IOException {
        Files.writeString(data.resolve("a.csv"), "day,price,unused\n01/02/2024,$5,5%\n");
        Files.writeString(data.resolve("b.csv"), "id,n\n1,\"1,234\"\n");
        JobFailure failure = failure("""
                - read: {path: data/a.csv}
                - select: [day, price]
                - write: {path: data/a}
                - read: {path: data/b.csv}
                - write: {path: data/b}
                """);
        assertThat(failure)
                .hasMessageContainingAll(
                        "step 1 (read): column 'day'",
                        "column 'price'",
                        "['\"day\" VARCHAR', '\"price\" VARCHAR', '*']",
                        "step 4 (read): column 'n'")
                .hasMessageNotContaining("unused");
        assertThat(runtime.tasks()).isZero();
    }

    private void csv(String usual, String last) throws IOException {
        Files.writeString(data.resolve("a.csv"), "k;v\n" + (PAD + ";" + usual + "\n").repeat(MANY) + last);
    }

    private void json(String usual, int times, String last) throws IOException {
        Files.writeString(data.resolve("a.json"), (usual.repeat(times) + last).replace('\'', '"'));
    }
}
