package dev.croupier.files.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.commit.PublishedOutput;
import dev.croupier.commit.Staged;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartsTest extends WriteFixture {
    @ParameterizedTest
    @ValueSource(strings = {"parquet", "csv", "json"})
    void partsInNameOrderKeepTheOrderOfTasksAndRows(String format) throws IOException {
        write(
                "targetFileSize: '8Ki', format: '" + format + "'",
                "SELECT range AS id FROM range(0, 30000)",
                "SELECT range AS id FROM range(30000, 31000)");

        assertThat(parts()).hasSizeGreaterThan(11);
        assertThat(parts().stream().flatMap(part -> select("SELECT id FROM '" + part + "'").stream()))
                .isEqualTo(IntStream.range(0, 31000).mapToObj(String::valueOf).toList());
    }

    @Test
    void parquetFilesComeCloseToTheirTarget() throws IOException {
        write("targetFileSize: '1Mi'", "SELECT md5(range::VARCHAR) AS id FROM range(150000)");

        assertThat(parts().subList(0, parts().size() - 1))
                .hasSizeGreaterThan(2)
                .allSatisfy(part -> assertThat(Files.size(part)).isBetween(1L << 20, 3L << 19));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "sortBy: ['id DESC'], "})
    void eachFolderKeepsTheOrderOfItsRows(String sortBy) throws IOException {
        write(
                sortBy + "partitionBy: ['k'], targetFileSize: '16Ki'",
                "SELECT range AS id, hash(range) % 5 AS k, 0 AS rowid FROM range(200000) ORDER BY "
                        + (sortBy.isEmpty() ? "id DESC" : "hash(id)"));

        assertThat(parts()).hasSizeGreaterThan(25);
        assertThat(select("SELECT k || ' ' || id FROM 'OUT/**/*.parquet'"))
                .isEqualTo(select("SELECT hash(range) % 5 || ' ' || range FROM range(200000)"
                        + " ORDER BY hash(range) % 5, range DESC"));
    }

    @Test
    void duckDbReadsAwkwardFolderValuesBack() throws IOException {
        String values = "['a/b=c', '50% +', 'München', '..', 'NULL', '__HIVE_DEFAULT_PARTITION__', 'A', 'a', NULL]";
        write("partitionBy: ['k']", "SELECT 1 AS id, k COLLATE NOCASE AS k FROM unnest(" + values + ") t(k)");

        assertThat(names())
                .contains("k=a%2Fb%3Dc/part-00000.parquet", "k=__HIVE_DEFAULT_PARTITION__/part-00000.parquet");
        assertThat(select("SELECT k FROM 'OUT/**/*.parquet'"))
                .containsExactlyInAnyOrderElementsOf(select("SELECT unnest(" + values + ")"));
    }

    @Test
    void emptyTextGetsNoFolderThatWouldReadBackAsNull() {
        assertThatThrownBy(() -> write("partitionBy: ['k']", "SELECT 1 AS id, unnest(['', NULL]) AS k"))
                .isInstanceOf(JobFailure.class)
                .hasMessageContainingAll("the column k", "nullif(k, '')");
        assertThat(data).isEmptyDirectory();
    }

    @Test
    void aValueTooLongForAFolderFailsTheTaskAndLeavesNothing() {
        assertThatThrownBy(() -> write("partitionBy: ['k']", "SELECT 1 AS id, unnest(['a', repeat('é', 127)]) AS k"))
                .isInstanceOf(JobFailure.class)
                .hasMessageContaining("too long");
        assertThat(data).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sortBy: ['k']", "partitionBy: ['k']"})
    void writesWideRowsOfTwiceItsMemory(String fields) throws IOException {
        PublishedOutput published =
                write(fields, "SELECT range % 3 AS k, repeat(md5(range::VARCHAR), 30) AS payload FROM range(420000)");

        assertThat(published.rows()).isEqualTo(420000);
        assertThat(select("SELECT count(*) FROM 'OUT/**/*.parquet'")).containsExactly("420000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"format: 'parquet'", "partitionBy: ['k']", "targetFileSize: '1Mi'"})
    void noRowsGiveOnePartWithTheColumns(String fields) throws IOException {
        String nothing = "SELECT 1 AS id, 'a' AS k WHERE false";

        PublishedOutput published = write(fields, nothing, nothing);

        assertThat(published.rows()).isZero();
        assertThat(parts()).hasSize(1);
        assertThat(select("SELECT count(id) + count(k) FROM 'OUT/**/*.parquet'"))
                .containsExactly("0");
    }

    @Test
    void noRowsReplaceNoPartitionAndAddNoPartToData() throws IOException {
        write("partitionBy: ['k']", "SELECT 1 AS id, NULL AS k");
        List<Path> before = parts();

        write("partitionBy: ['k'], mode: 'overwritePartitions'", "SELECT 1 AS id, 'a' AS k WHERE false");

        assertThat(parts()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "mode: 'append' | partitioned by [day], not []",
                "mode: 'overwritePartitions', partitionBy: ['day', 'hour'] | partitioned by [day], not [day, hour]",
                "mode: 'append', partitionBy: ['day'], format: 'csv' | another format"
            })
    void refusesToMixLayouts(String fields, String message) throws IOException {
        String query = "SELECT 1 AS id, 2 AS day, 3 AS hour";
        write("partitionBy: ['day']", query);

        assertThatThrownBy(() -> open(fields, query)).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource({
        "month=01, spells month otherwise",
        "Month=1, partitioned by [Month]",
        "old/month=1, no partition",
        "month=NULL, Rename that folder to month=__HIVE_DEFAULT_PARTITION__"
    })
    void refusesAPartitionThatItWouldNotReplace(String folder, String message) throws IOException {
        Files.createFile(Files.createDirectories(data.resolve("out/" + folder)).resolve("a.parquet"));

        assertThatThrownBy(
                        () -> open("mode: 'overwritePartitions', partitionBy: ['month']", "SELECT 1 AS id, 1 AS month"))
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "json"})
    void readersDoNotSeeStagedFiles(String format) throws IOException {
        String fields = "mode: 'append', format: '" + format + "'";
        write(fields, "SELECT 1 AS id");

        TaskContext task = runtime.task(0);
        long bytesBefore = task.metrics().total().getBytesWritten();
        Staged staged = open(fields, "SELECT 2 AS id").sink().write("SELECT 2 AS id", task, session);

        assertThat(select("SELECT id FROM 'OUT/**/*." + format + "'")).containsExactly("1");
        assertThat(task.metrics().total().getRecordsWritten()).isEqualTo(2);
        assertThat(task.metrics().total().getBytesWritten() - bytesBefore)
                .isPositive()
                .isEqualTo(staged.bytes());
    }
}
