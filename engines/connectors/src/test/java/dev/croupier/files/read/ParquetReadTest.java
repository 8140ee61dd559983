package dev.croupier.files.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ParquetReadTest extends Inputs {
    @Test
    void aFileIsSplitByRowGroupAndKeepsItsOrder() {
        parquet("a.parquet", "SELECT 9999 - range AS file_row_number FROM range(10000)");
        List<String> expected =
                IntStream.range(0, 10_000).mapToObj(i -> "" + (9999 - i)).toList();
        for (int partitions : new int[] {1, 3, 5, 50}) {
            Source source = open("path: data, minPartitions: " + partitions);
            assertThat(scanAll(source).partitions()).isEqualTo(Math.min(partitions, 5));
            assertThat(rows(scanAll(source), source.schema())).isEqualTo(expected);
        }
    }

    @Test
    void markerFilesAreSkippedAndNoRowsStillHaveColumns() {
        parquet("in/a.parquet", "SELECT range AS id FROM range(2)");
        write("in/_SUCCESS", "");
        write("in/.part.crc", "junk");
        parquet("in/_temporary/0/x.parquet", "SELECT 9 AS id");
        assertThat(read("path: data/in")).containsExactly("0", "1");
        parquet("none/a.parquet", "SELECT 1 AS id WHERE false");
        assertThat(columns("path: data/none")).isEqualTo("id INTEGER");
        assertThat(read("path: data/none")).isEmpty();
        write("in/b.parquet", "");
        assertThat(failure("path: data/in")).startsWith("BAD_DATA: data/in/b.parquet is cut short");
        assertThat(read("path: data/in, allowEmpty: true")).containsExactly("0", "1");
    }

    @Test
    void columnsAreMatchedByNameAndWiden() {
        parquet("a.parquet", "SELECT 1 AS id, 2 AS amount, {'x': 1} AS s, NULL AS later, DATE '2024-01-05' AS t");
        parquet(
                "b.parquet",
                "SELECT 2.6::DOUBLE AS AMOUNT, 'new' AS later, 5000000000 AS id, {'y': 'b', 'x': 2} AS s,"
                        + " TIMESTAMP '2024-01-05 10:00:00' AS t, true AS extra");
        assertThat(read("path: data"))
                .containsExactly(
                        "1|2.0|{'x': 1, 'y': NULL}|NULL|2024-01-05 00:00:00|NULL",
                        "5000000000|2.6|{'x': 2, 'y': b}|new|2024-01-05 10:00:00|true");
    }

    @Test
    void aClashNamesBothFilesAndColumnsSettlesIt() {
        parquet("a.parquet", "SELECT 1 AS id");
        parquet("b.parquet", "SELECT '02' AS id");
        assertThat(failure("path: data")).contains("VARCHAR in data/b.parquet", "INTEGER in data/a.parquet");
        assertThat(read("path: data, columns: [id TEXT]")).containsExactly("1", "02");
        assertThat(read("path: data, columns: [id BIGINT]")).containsExactly("1", "2");
    }

    @Test
    void aValueThatACastWouldChangeIsBadData() {
        parquet("a.parquet", "SELECT unnest([1, 9007199254740993]) AS v");
        parquet("b.parquet", "SELECT 2.6::DOUBLE AS v");
        assertThat(failure("path: data")).startsWith("BAD_DATA: data/a.parquet, row 2: the value '9007199254740993'");
        assertThat(failure("path: data, columns: [v BIGINT]"))
                .startsWith("BAD_DATA: data/b.parquet, row 1: the value '2.6'");
    }

    @Test
    void aCutOrDamagedFileFailsByName() throws IOException {
        parquet("a.parquet", "SELECT 'fine' AS v");
        byte[] whole = Files.readAllBytes(parquet("b.parquet", "SELECT md5(range::TEXT) AS v FROM range(3000)"));
        byte[] badPage = whole.clone();
        Arrays.fill(badPage, 4, 200, (byte) 0xFF);
        byte[] badFooter = whole.clone();
        Arrays.fill(badFooter, whole.length - 300, whole.length - 8, (byte) 0xFF);
        for (byte[] bytes : List.of(Arrays.copyOf(whole, 3), Arrays.copyOf(whole, 5000), badFooter)) {
            write("b.parquet", bytes);
            assertThat(failure("path: data"))
                    .startsWith("BAD_DATA: data/b.parquet is cut short, damaged or not Parquet")
                    .doesNotContain(root.toString());
        }
        // With no checksum, a page that DuckDB gives up on may be valid.
        write("b.parquet", badPage);
        assertThat(failure("path: data"))
                .startsWith("BAD_DATA: data/b.parquet could not be decoded")
                .doesNotContain(root.toString());
    }

    @Test
    void aFileThatDuckDbCannotOpenInPlaceIsCopiedOnlyWhereNeeded() throws IOException {
        Path file = copy(
                "odd [1]/a.parquet",
                "SELECT range AS id, md5(range::TEXT) AS hash, {'k': range % 7} AS s FROM range(100000)",
                "FORMAT parquet, ROW_GROUP_SIZE 20480");
        Source source = open("path: data, minPartitions: 2");
        assertThat(rows(source.scan(session, Set.of("id", "s"), List.of()), source.schema()))
                .hasSize(100_000)
                .endsWith("99999|NULL|{'k': 4}");
        assertThat(runtime.metrics().total().getBytesRead()).isBetween(1L, Files.size(file) / 4);
    }
}
