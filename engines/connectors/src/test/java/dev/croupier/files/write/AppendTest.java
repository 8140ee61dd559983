package dev.croupier.files.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** New rows get the columns of the table that they join. */
class AppendTest extends WriteFixture {
    private static final String APPEND = "mode: 'append'";
    private static final String MERGE = APPEND + ", options: {mergeSchema: true}";

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void rowsGetTheTablesOrderAndTypesOrAreRefused(String format) throws IOException {
        String fields = APPEND + ", format: '" + format + "'";
        write(fields, "SELECT 1 AS id, 10::BIGINT AS amount");

        assertThatThrownBy(() -> write(fields, "SELECT 2 AS id, 10.75::DOUBLE AS amount"))
                .hasMessageContaining("the column amount is DOUBLE, but BIGINT in data/out, and its value 10.75");
        assertThatThrownBy(() -> open(fields, "SELECT 3 AS id, 5 AS total"))
                .hasMessageContainingAll("data/out has no column total", "options.mergeSchema");
        write(fields, "SELECT 20.0::DOUBLE AS AMOUNT, 4::BIGINT AS id");
        write(fields, "SELECT 5 AS id");

        assertThat(select("SELECT concat(id, ' ', amount) FROM 'OUT/*." + format + "' ORDER BY id"))
                .containsExactly("1 10", "4 20", "5 ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                1.25::DECIMAL(9,2) | 2.5::DOUBLE | 2.50
                '007' | 12 | 12
                1::BIGINT | NULL::VARCHAR |
                TIMESTAMP '2024-01-01 10:00' | DATE '2024-02-01' | 2024-02-01 00:00:00
                1::HUGEINT | 2::HUGEINT | 2
                INTERVAL 1 DAY | INTERVAL 2 DAY | 2 days
                [1, 2] | [3.0, NULL, 5]::DOUBLE[3] | [3, NULL, 5]
                [{a: 1, "b, c": 'x'}] | [{"B, C": 'y', a: 2.0}, NULL] | [{'a': 2, 'b, c': y}, NULL]
                {a: 1, b: [2]} | {a: 3} | {'a': 3, 'b': NULL}
                MAP {1: {a: 1}} | MAP {2.0: {a: 3.0}} | {2={'a': 3}}
                """)
    void aValueIsCastIfThatDoesNotChangeIt(String first, String second, String stored) throws IOException {
        write("", "SELECT 1 AS id, " + first + " AS x");
        write(APPEND, "SELECT 2 AS id, " + second + " AS x");

        assertThat(select("SELECT x::VARCHAR FROM 'OUT/*.parquet' WHERE id = 2"))
                .containsExactly(stored);
        assertThat(parts().stream()
                        .flatMap(part -> select("SELECT typeof(x) FROM '" + part + "'").stream())
                        .distinct())
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                1 | 3000000000 | x is BIGINT, but INTEGER
                1::DOUBLE | 9007199254740993 | x is BIGINT, but DOUBLE
                1::FLOAT | 0.1::DOUBLE | x is DOUBLE, but FLOAT
                1 | '007' | x is VARCHAR, but INTEGER
                1 | true | x is BOOLEAN, but INTEGER
                DATE '2024-01-01' | TIMESTAMP '2024-01-01 10:00' | x is TIMESTAMP, but DATE
                TIMESTAMP '2024-01-01' | TIMESTAMPTZ '2024-01-01' | x is TIMESTAMP WITH TIME ZONE, but TIMESTAMP
                [{a: {b: 1}}] | [{a: {b: 1.5}}] | x[].a.b is DECIMAL(2,1), but INTEGER
                MAP {1: 1} | MAP {1: 1.5} | x.value is DECIMAL(2,1), but INTEGER
                {a: 1} | {a: 1, b: 2} | no column x.b
                [1] | 1 | x is INTEGER, but INTEGER[]
                """)
    void anyOtherIsRefusedWithBothTypes(String first, String second, String message) throws IOException {
        write("partitionBy: ['k']", "SELECT 1 AS k, " + first + " AS x");
        List<Path> before = parts();

        assertThatThrownBy(() ->
                        write("partitionBy: ['k'], mode: 'overwritePartitions'", "SELECT 2 AS k, " + second + " AS x"))
                .hasMessageContaining(message);
        assertThat(parts()).isEqualTo(before);
    }

    @Test
    void mergeSchemaAddsColumnsAndFieldsWhichLaterWritesThenHave() throws IOException {
        write("", "SELECT 1 AS id, {a: 1} AS s");
        write(MERGE, "SELECT 'x' AS note, 2 AS id, {b: true, a: 2} AS s");
        write(APPEND, "SELECT 3 AS id, 'y' AS note");

        assertThat(
                        select(
                                "SELECT concat(id, s, note) FROM read_parquet('OUT/*.parquet', union_by_name = true) ORDER BY id"))
                .containsExactly("1{'a': 1, 'b': NULL}", "2{'a': 2, 'b': true}x", "3y");
        assertThatThrownBy(() -> write(MERGE, "SELECT 4.5 AS id")).hasMessageContaining("id is DECIMAL(2,1)");
    }

    @Test
    void aPartitionKeepsItsType() throws IOException {
        write("partitionBy: ['k']", "SELECT 1 AS id, 1 AS k");
        write("partitionBy: ['k'], mode: 'overwritePartitions'", "SELECT 2 AS id, 1.0::DOUBLE AS k");

        assertThat(names()).containsExactly("k=1/part-00000.parquet");
        assertThat(select("SELECT id FROM 'OUT/*/*.parquet'")).containsExactly("2");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "csv | zip,id\\n123,1 | zip,id\\n007,2",
                "json | {\"zip\": 123, \"id\": 1} | {\"zip\":\"007\",\"id\":2}"
            })
    void anothersTextFilesSettleTheNamesAndNotTheTypes(String format, String theirs, String ours) throws IOException {
        Files.writeString(Files.createDirectory(data.resolve("out")).resolve("a." + format), theirs.translateEscapes());
        String fields = APPEND + ", format: '" + format + "'";

        assertThatThrownBy(() -> open(fields, "SELECT 2 AS other"))
                .hasMessageContaining("no column other, only zip, id");
        write(fields, "SELECT 2 AS id, '007' AS zip");

        assertThat(text()).isEqualTo(ours.translateEscapes() + "\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "header: false",
                "delimiter: ';'",
                "dateFormat: '%d/%m/%Y'",
                "nullValues: ['-']",
                "spreadsheet: true"
            })
    void csvIsSpeltInOneWay(String option) throws IOException {
        write("format: 'csv'", "SELECT 1 AS id");

        assertThatThrownBy(() -> open(APPEND + ", format: 'csv', options: {" + option + "}", "SELECT 2 AS id"))
                .hasMessageContaining("was written with options." + option.substring(0, option.indexOf(':')));
    }

    @Test
    void anothersDelimiterIsNamed() throws IOException {
        Files.writeString(Files.createDirectory(data.resolve("out")).resolve("a.csv"), "id;n\n1;10\n");

        assertThatThrownBy(() -> open(MERGE + ", format: 'csv'", "SELECT 2 AS id, 3 AS n"))
                .hasMessageContaining("options.delimiter");
    }

    @Test
    void ofTwoFirstAppendsTheLaterIsComparedAtPublishing() throws IOException {
        Output misfit = open(APPEND, "SELECT 1.5 AS x");
        Output fit = open(APPEND, "SELECT 2 AS x");
        write(APPEND, "SELECT 1 AS x");

        assertThatThrownBy(() -> write(misfit, "SELECT 1.5 AS x")).hasMessageContaining("other columns");
        write(fit, "SELECT 2 AS x");
        assertThat(select("SELECT x FROM 'OUT/*.parquet'")).containsExactlyInAnyOrder("1", "2");
    }

    @Test
    void aRecordsTextStaysOutOfSql() throws IOException {
        write("format: 'csv'", "SELECT 1 AS id");
        Path record = data.resolve("out/_croupier/commit-1");
        Files.writeString(record, Files.readString(record).replace("INTEGER", "INTEGER) AS id, (SELECT 7"));

        assertThatThrownBy(() -> open(APPEND + ", format: 'csv'", "SELECT 2 AS id"))
                .hasMessageContaining("is damaged");
    }
}
