package dev.croupier.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailingValuesTest extends StepsTestBase {
    @Test
    void aFailedCastNamesItsOneStepAndItsFile() throws IOException {
        table("parquet", "SELECT '1' AS line", "SELECT 'two' AS line", "SELECT '3' AS line");
        Files.createDirectory(data.resolve("text"));
        for (String value : List.of("1", "two", "3")) {
            Files.writeString(data.resolve("text/" + value + ".txt"), value + "\n");
        }
        String steps = """

                - select: ["trim(line) AS v"]
                - {name: numbers, select: [v::INTEGER AS n]}
                - filter: n > 0
                - aggregate: {by: [n], compute: [count(*)]}
                - show: 9""";
        assertThat(failure("- read: {path: data/parquet}" + steps))
                .hasMessageStartingWith("step 3 \"numbers\" (select): Conversion Error")
                .hasMessageEndingWith("(reading data/parquet/1.parquet)");
        assertThat(failure("- read: {path: data/text}" + steps))
                .hasMessageStartingWith("step 3 \"numbers\" (select): Conversion Error")
                .hasMessageEndingWith("(reading data/text/two.txt)");
    }

    @Test
    void theStepIsFoundInAKeyAndOnEitherSideOfAJoin() throws IOException {
        table("a", "SELECT range AS id FROM range(1000)");
        table("b", "SELECT 1 AS id, 'x' AS v");
        String b = "- read: {path: data/b}\n- filter: id > 0\n";
        String join = "- read: {path: data/a}\n- join: {with: b, using: [id]}\n";
        assertThat(failure(b + "- repartition: {partitions: 2, by: [v::INTEGER]}\n- show: 9"))
                .hasMessageStartingWith("step 3 (repartition): Conversion Error");
        assertThat(failure(b + "- {name: b, select: [id, v::INTEGER AS n]}\n" + join + "- show: 9"))
                .hasMessageStartingWith("step 3 \"b\" (select): Conversion Error");
        assertThat(failure(b + "- {name: b, select: [id, v]}\n" + join + "- select: [v::INTEGER]\n- show: 9"))
                .hasMessageStartingWith("step 6 (select): Conversion Error")
                .hasMessageNotContaining("reading");
    }

    @Test
    void jsonThatIsTooDeepFailsTheJobAndNotTheProcess() throws IOException {
        String read = "- read: {path: data/deep.txt}\n";
        Files.writeString(data.resolve("deep.txt"), nested(20_000));
        for (String item : List.of(
                "line::JSON::VARIANT",
                "TRY_CAST({'a': [line::JSON]} AS VARIANT)",
                "[line::JSON]::VARIANT[]",
                "cast_to_type(line::JSON, 1::VARIANT)",
                "replace_type(line::JSON, NULL::JSON, NULL::VARIANT)",
                "json_contains(line, '2')",
                "line.json_contains('2')",
                "json_pretty(line)")) {
            JobFailure failure = failure(read + "- select: [\"" + item + "\"]\n- show: 1");
            assertThat(failure.reason()).isEqualTo(FailureReason.BAD_DATA);
            assertThat(failure).hasMessageStartingWith("step 2 (select)").hasMessageContaining("nested 128 levels");
        }
        assertThat(rows(read + "- select: ['TRY(line::JSON::VARIANT) IS NULL', 'len(line::VARIANT::VARCHAR)']"))
                .containsExactly("true,40001");

        assertThat(failure(read + "- aggregate: {compute: [variant_group_array(line::JSON)]}\n- show: 1"))
                .hasMessageContaining("nested 128 levels");

        table("json", "SELECT '" + nested(20_000) + "'::JSON AS j");
        assertThat(failure("- read: {path: data/json, columns: [j VARIANT]}\n- show: 1"))
                .hasMessageContainingAll("data/json/0.parquet", "nested 128 levels");

        Files.writeString(data.resolve("deep.txt"), nested(127) + " ".repeat(9));
        assertThat(rows(read + "- select: ['len(line::JSON::VARIANT::JSON)', \"json_contains(line, '1')\"]"))
                .containsExactly("255,true");
    }

    @Test
    void aGuardedCastKeepsItsNameAndItsValue() throws IOException {
        table("t", "SELECT [1, 2] AS l");
        assertThat(run("- read: {path: data/t}\n- select: [l::VARIANT]\n- show: 9"))
                .contains("CAST(l AS VARIANT)", "[1, 2]");
        assertThat(rows("- read: {path: data/t}\n- select: [unnest(l)::VARIANT, NULL::VARIANT]"))
                .containsExactly("1,NULL", "2,NULL");
        assertThat(rows("- read: {path: data/t}\n- aggregate: {compute: [count(*)::VARIANT AS n]}"))
                .containsExactly("1");
        assertThat(rows("- read: {path: data/t}\n- select: [\"replace_type(l, NULL::INTEGER, NULL::DOUBLE)\"]"))
                .containsExactly("[1.0, 2.0]");
    }

    private static String nested(int depth) {
        return "[".repeat(depth) + "1" + "]".repeat(depth);
    }
}
