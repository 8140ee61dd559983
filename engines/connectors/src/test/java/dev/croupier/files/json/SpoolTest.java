package dev.croupier.files.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.files.rows.CsvSpool;
import dev.croupier.files.rows.Spool;
import dev.croupier.files.values.Field;
import dev.croupier.files.values.PlainSpelling;
import dev.croupier.files.values.Scalar;
import dev.croupier.files.values.Spellings;
import dev.croupier.files.values.ValueType;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolTest {
    @TempDir
    Path folder;

    private Database database;
    private Session session;

    @BeforeEach
    void open() {
        database = new Database(256 << 20, folder, List.of());
        session = database.connect();
    }

    @AfterEach
    void close() {
        session.close();
        database.close();
    }

    @ParameterizedTest
    @CsvSource({
        "0, 2, 1, 1",
        "70000, 0, 1, 1",
        "70000, 1, 60, 1",
        "3000, 20, 100, 1",
        "40000, 3, 50, 17",
        "30, 3, 1500000, 2"
    })
    void bothReadersGiveBackEveryText(int rows, int columns, int longest, int slices) {
        for (Spool spool : spools(Collections.nCopies(columns, new Field("", Scalar.text())), slices, slices > 1)) {
            Random random = new Random(rows);
            List<List<String>> expected = new ArrayList<>();
            try (spool) {
                for (int row = 0; row < rows; row++) {
                    List<String> values = new ArrayList<>(List.of("" + row % slices));
                    spool.startRow(row % slices);
                    for (int column = 0; column < columns; column++) {
                        values.add(text(random, longest));
                        spool.field(values.get(column + 1));
                    }
                    values.add(slices > 1 ? "" + ((long) row << 20) : "0");
                    spool.endRow((long) row << 20);
                    expected.add(values);
                }

                assertThat(session.query(
                                "SELECT slice, COLUMNS(* EXCLUDE (slice)) FROM " + spool.finish(),
                                row -> values(row, columns + 2)))
                        .isEqualTo(expected);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"BIGINT", "INTEGER", "DOUBLE", "DECIMAL(6,2)", "DECIMAL(38,10)", "DATE", "TIMESTAMP"})
    void aPlainSpellingMeansTheSameToAReaderAsToTheCheckInSql(String name) {
        ValueType type = Spellings.PLAIN.declared(name, session);
        PlainSpelling plain = type.plainSpelling().orElseThrow();
        Random random = new Random(1);
        List<String> texts = Stream.generate(() -> nearlyAValue(random))
                .limit(60_000)
                .distinct()
                .filter(text -> plain.matches(text.getBytes(UTF_8), 0, text.length()))
                .toList();
        assertThat(texts).hasSizeGreaterThan(100);

        for (Spool spool : spools(List.of(new Field("value", type), new Field("text", Scalar.text())), 1, false)) {
            try (spool) {
                for (String text : texts) {
                    spool.startRow(0);
                    spool.field(text);
                    spool.field(text);
                    spool.endRow(1);
                }

                assertThat(spool.isTyped(0)).isTrue();
                assertThat(session.query(
                                "SELECT field1 FROM " + spool.finish() + " WHERE field0::VARCHAR = ("
                                        + type.value("field1") + ")::VARCHAR",
                                row -> row.getString(1)))
                        .isEqualTo(texts);
            }
        }
    }

    /** With one column, such values are what a reader takes for blank lines or for the mark of an encoding. */
    @Test
    void theFirstAndLastRowsOfOneColumnAreKept() {
        List<String> odd = Arrays.asList(null, "", " ", "\r", "\n", "\uFEFF", "\uFEFFa");
        for (String first : odd) {
            for (String last : odd) {
                List<String> values = Arrays.asList(first, first, last, last);
                for (Spool spool : spools(List.of(new Field("", Scalar.text())), 1, false)) {
                    try (spool) {
                        for (String value : values) {
                            spool.startRow(0);
                            spool.field(value);
                            spool.endRow(1);
                        }

                        assertThat(session.query("SELECT field0 FROM " + spool.finish(), row -> row.getString(1)))
                                .isEqualTo(values);
                    }
                }
            }
        }
    }

    private List<Spool> spools(List<Field> fields, int slices, boolean everyLine) {
        Spool.Contents contents = new Spool.Contents(fields, slices, everyLine);
        return List.of(new CsvSpool(folder.resolve("csv"), contents), new JsonSpool(folder.resolve("json"), contents));
    }

    private static String nearlyAValue(Random random) {
        List<String> seeds = List.of(
                "-0",
                "0.0",
                "1234.56",
                "-999999999",
                "999999999999999999",
                "0.000000000001",
                "1900-02-28",
                "2024-02-29",
                "0001-01-01",
                "9999-12-31 23:59:59.999999",
                "2026-10-31T00:00:00");
        StringBuilder text = new StringBuilder(seeds.get(random.nextInt(seeds.size())));
        String others = "01234567890123456789.-+e_: ";
        for (int edits = random.nextInt(4); edits > 0; edits--) {
            int at = random.nextInt(text.length() + 1);
            text.replace(at, at + random.nextInt(2), "" + others.charAt(random.nextInt(others.length())));
        }
        return text.toString();
    }

    private static String text(Random random, int longest) {
        return switch (random.nextInt(7)) {
            case 0 -> null;
            case 1 -> "";
            case 2 -> "\0\r\n\"é😀\\";
            case 3 -> " \u001e\u001f\u001e";
            case 4 -> "  # \uFEFF ";
            default -> "x".repeat(random.nextInt(longest));
        };
    }

    private static List<String> values(ResultSet row, int columns) throws SQLException {
        List<String> values = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
            values.add(row.getString(column));
        }
        return values;
    }
}
