package dev.croupier.files.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.failure.JobFailure;
import dev.croupier.planner.exchange.Policy;
import dev.croupier.sql.JobSpecs;
import dev.croupier.sql.StepsProgram;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What whole jobs write is read back. */
class RoundTripTest extends Inputs {
    private static final String AWKWARD = """
            SELECT text, whole::BIGINT AS whole, real::DOUBLE AS real, day::DATE AS day, moment::TIMESTAMP AS moment,
                zoned::TIMESTAMPTZ AS zoned, flag, wide::DECIMAL(38,0) AS wide
            FROM (VALUES
                ('', '-9223372036854775808', '0.30000000000000004', '2024-02-01', '2024-02-01 00:00:00',
                    '2024-02-01 10:00:00+02', true, '99999999999999999999999999999999999999'),
                (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
                (e'a "b",c;d\\\\\\r\\n''é😀' || chr(0), '0', '1e300', '1999-12-31', '2024-02-01 10:00:00.000001', NULL, false, '1'),
                ('NA', '7', 'nan', NULL, NULL, NULL, NULL, NULL),
                (' 007 ', '7', '-inf', NULL, NULL, NULL, NULL, NULL),
                ('total', NULL, '1.234', NULL, NULL, NULL, NULL, NULL))
                AS rows(text, whole, real, day, moment, zoned, flag, wide)
            """;

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            parquet => {}
            json => {compression: zstd}
            csv => {}
            csv => {delimiter: ';', decimalSeparator: ',', dateFormat: '%d/%m/%Y', compression: gzip}
            csv => {quote: "'", escape: '\\', nullValues: [NA]}
            """)
    void valuesAndTypesComeBack(String format, String options) throws IOException {
        parquet("in.parquet", AWKWARD);
        run("[read: {path: data/in.parquet}, write: {path: data/out, format: " + format + ", options: " + options
                + "}]");
        assertThat(columns("path: data/out")).isEqualTo(columns("path: data/in.parquet"));
        assertThat(read("path: data/out")).isEqualTo(read("path: data/in.parquet"));
        assertThat(columns("path: data/out, options: " + options)).isEqualTo(columns("path: data/in.parquet"));
        assertThat(read("path: data/out, minPartitions: 4, options: " + options))
                .isEqualTo(read("path: data/in.parquet"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "parquet"})
    void partitionFoldersComeBack(String format) throws IOException {
        parquet("in.parquet", "SELECT 1::BIGINT AS v, unnest(['007', 'a/b=c %', 'null', NULL]) AS k");
        run("[read: {path: data/in.parquet}, write: {path: data/out, format: " + format + ", partitionBy: [k]}]");
        assertThat(read("path: data/out")).containsExactlyInAnyOrderElementsOf(read("path: data/in.parquet"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "csv",
                "json",
                "parquet",
                "text",
                "json, options: {compression: gzip}",
                "text, options: {compression: zstd}"
            })
    void anOutputOfNoRowsCanBeCounted(String format) throws IOException {
        write("in.txt", "a\n");
        run("[read: {path: data/in.txt}, filter: line = 'b', write: {path: data/out, format: " + format + "}]");
        run("[read: {path: data/out}, aggregate: {compute: [count(*) AS rows]}, write: {path: data/count}]");
        assertThat(read("path: data/count")).containsExactly("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "csv", "csv, options: {header: false}"})
    void anOutputOfNoRowsHasItsColumns(String format) throws IOException {
        parquet("in.parquet", "SELECT 1 AS id, 'a' AS name, DATE '2024-01-31' AS day WHERE false");
        run("[read: {path: data/in.parquet}, write: {path: data/out, format: " + format + "}]");
        assertThat(columns("path: data/out")).isEqualTo("id INTEGER, name VARCHAR, day DATE");
        assertThat(read("path: data/out")).isEmpty();
    }

    @Test
    void anEmptyPartWithNoRecordHasNoColumnToCopy() throws IOException {
        write("out/part-00000.json", "");
        for (String use : List.of("write: {path: data/copy}", "select: [line], show: 1")) {
            assertThatThrownBy(() -> run("[read: {path: data/out}, " + use + "]"))
                    .hasMessageContaining("data/out is empty, so its columns are not known. Declare them in columns");
        }
        run("[read: {path: data/out, columns: [line TEXT]}, write: {path: data/copy}]");
        assertThat(columns("path: data/copy")).isEqualTo("line VARCHAR");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "csv, options: {header: false}"})
    void textThatLooksLikeDatesOrNumbersComesBackAsText(String format) throws IOException {
        parquet(
                "in.parquet",
                "SELECT '31/01/2024' AS d, '1,5' AS n, '1.10' AS v, '2024-2-3' AS t, 'NaN'::DOUBLE AS x, 1::BIGINT AS k");
        run("[read: {path: data/in.parquet}, write: {path: data/out, format: " + format + ", partitionBy: [k]}]");
        assertThat(columns("path: data/out")).isEqualTo(columns("path: data/in.parquet"));
        assertThat(read("path: data/out/k=1")).containsExactly("31/01/2024|1,5|1.10|2024-2-3|nan|1");
    }

    @Test
    void badRowsAreWrittenUpToTheirMax() throws IOException {
        write("in.csv", "id,note\n1,a\nx,b\n3\n");
        String job = "[read: {path: data/in.csv, columns: [id INT], badRows: {path: data/bad, max: %d}},"
                + " write: {path: data/out}]";
        assertThatThrownBy(() -> run(job.formatted(1)))
                .isInstanceOf(JobFailure.class)
                .hasMessageContaining("max");
        run(job.formatted(2));
        assertThat(read("path: data/out")).containsExactly("1");
        assertThat(read("path: data/bad, columns: [line BIGINT, text VARCHAR]")).containsExactly("3|x,b", "4|3");
    }

    private void run(String steps) {
        StepsProgram.run(JobSpecs.of(steps, Map.of()), runtime.environment(), runtime, System.out, Policy.STANDARD);
    }
}
