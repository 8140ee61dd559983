package dev.croupier.files.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.SerializationUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SourceTest extends Inputs {
    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "parquet"})
    void foldersBecomeColumnsAndConditionsPruneThem(String format) {
        String options = "FORMAT " + format;
        copy("t/day=2024-01-05/zip=007/n=1/a." + format, "SELECT 'a' AS v", options);
        copy("t/day=2024-01-06/zip=it's %2F%C3%A9+%/n=-2/a." + format, "SELECT 'b' AS v", options);
        copy("t/day=__HIVE_DEFAULT_PARTITION__/zip=1/a." + format, "SELECT 'c' AS v", options);
        assertThat(columns("path: data/t")).isEqualTo("v VARCHAR, day DATE, zip VARCHAR, n BIGINT");
        assertThat(read("path: data/t"))
                .containsExactly("a|2024-01-05|007|1", "b|2024-01-06|it's /é+%|-2", "c|NULL|1|NULL");

        Source source = open("path: data/t, filenameColumn: file");
        List<Condition> conditions = List.of(
                new Condition(
                        "day < '2024-01-06' OR n IS NULL", Set.of("day", "n"), Optional.empty(), Optional.empty()),
                new Condition("file LIKE '%007%'", Set.of("file"), Optional.empty(), Optional.empty()),
                new Condition("v = 'z'", Set.of("v"), Optional.empty(), Optional.empty()));
        assertThat(rows(source.scan(session, Set.of("v", "file"), conditions), source.schema()))
                .containsExactly("a|2024-01-05|007|1|data/t/day=2024-01-05/zip=007/n=1/a." + format);
        List<Condition> never = List.of(new Condition("n > 5", Set.of("n"), Optional.empty(), Optional.empty()));
        assertThat(rows(source.scan(session, Set.of("v"), never), source.schema()))
                .isEmpty();
    }

    @Test
    void columnsGivesAFolderItsType() {
        write("month=01/a.txt", "x\n");
        assertThat(read("path: data, columns: [month INT]")).containsExactly("x|1");
        write("month=1.5/a.txt", "x\n");
        assertThat(failure("path: data, columns: [month INT]")).startsWith("BAD_DATA: data/month=1.5/a.txt");
    }

    @Test
    void aFolderStandsForAColumnOfItsNameButHidesNone() {
        write("k=1/a.csv", "k,v\n1,a\n");
        write("empty.csv", "k,v\n");
        assertThat(read("path: data")).containsExactly("a|1");
        write("loose.csv", "k,v\n2,b\n");
        assertThat(failure("path: data")).contains("data/loose.csv is in no such folder");
    }

    @Test
    void pathsAndGlobsGiveEachFileOnce() {
        write("a 'x'.txt", "a\n");
        write("sub/b.txt", "b\n");
        write("sub/c.log", "c\n");
        assertThat(read("paths: [data/sub/*.txt, \"data/a 'x'.txt\", data/sub], filenameColumn: file"))
                .containsExactly("b|data/sub/b.txt", "a|data/a 'x'.txt", "c|data/sub/c.log");
    }

    @Test
    void noFileIsAnErrorUnlessAllowed() {
        write("in/_SUCCESS", "");
        for (String path : List.of("data/missing.csv", "data/in", "data/*.csv")) {
            assertThat(failure("path: " + path)).startsWith("INPUT_NOT_FOUND").contains(path);
            assertThat(read("path: " + path + ", format: csv, allowEmpty: true"))
                    .isEmpty();
            assertThat(columns("path: " + path + ", format: parquet, allowEmpty: true, columns: [id INT]"))
                    .isEqualTo("id INTEGER");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            path: data => data/a.csv is csv but data/a.txt is text
            path: data/a.txt, options: {delimiter: x} => options.delimiter does not apply to reading text
            path: data/a.csv, format: parquet, options: {encoding: UTF-8} => options.encoding does not apply
            path: data/a.csv, format: parquet, badRows: {path: data/bad} => badRows does not apply
            path: data/a.csv, options: {encoding: Martian} => options.encoding
            path: data/a.csv, options: {dateFormat: dd/MM/yyyy} => options.dateFormat takes a strptime format
            path: data/a.csv, options: {timestampFormat: '%Q'} => options.timestampFormat takes a strptime format
            path: data/a.csv, options: {quote: ab} => options.quote
            path: data/a.csv, options: {delimiter: ''} => options.delimiter
            path: data/a.csv, options: {decimalSeparator: ., thousandsSeparator: .} => must differ
            path: data/a.csv, filenameColumn: ID => filenameColumn
            path: data/a.csv, columns: [id INT, ID INT] => twice
            path: data/a.txt, columns: [id INT] => text has only the column line
            path: data/a.csv, paths: [data/a.csv] => one of path, paths and table
            """)
    void aWrongStepIsRefused(String fields, String message) {
        write("a.csv", "id\n1\n");
        write("a.txt", "x\n");
        assertThat(failure(fields)).startsWith("INVALID_JOB").contains(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "json", "parquet"})
    void aScanIsTheSameUntilItsFileChanges(String format) {
        copy("a." + format, "SELECT 'a' AS v, 1.5 AS w", "FORMAT " + format);
        Source source = open("path: data");
        Scan scan = scanAll(source);
        assertThat(SerializationUtils.serialize(scanAll(open("path: data"))))
                .isEqualTo(SerializationUtils.serialize(scan));

        copy("a." + format, "SELECT 'changed' AS v, 1.5 AS w", "FORMAT " + format);
        assertThat(SerializationUtils.serialize(scanAll(open("path: data"))))
                .isNotEqualTo(SerializationUtils.serialize(scan));
        assertThatThrownBy(() -> rows(scan, source.schema()))
                .isInstanceOfSatisfying(
                        JobFailure.class,
                        failure -> assertThat(failure.reason()).isEqualTo(FailureReason.INPUT_CHANGED))
                .hasMessageContaining("data/a." + format);
    }

    @Test
    void manySmallFilesShareTasks() {
        for (int i = 0; i < 200; i++) {
            write("k=" + (1000 + i) + "/a.csv", "v\n" + i + "\n");
        }
        Source source = open("path: data");
        assertThat(scanAll(source).partitions()).isEqualTo(4);
        assertThat(rows(scanAll(source), source.schema())).hasSize(200).endsWith("199|1199");
    }
}
