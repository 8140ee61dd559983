package dev.croupier.files.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.files.rows.RowFile;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowFileTest extends Inputs {
    /** From no rows to more row groups, and more columns, than a short Thrift list holds. */
    @ParameterizedTest
    @CsvSource({"0, 2, 1", "70000, 0, 1", "3000, 20, 100", "40000, 3, 50", "60, 3, 1500000"})
    void duckDbReadsBackEveryField(int rows, int columns, int longestField) throws IOException {
        List<String> names = IntStream.range(0, columns).mapToObj(i -> "f" + i).toList();
        Random random = new Random(rows);
        List<List<@Nullable String>> expected = new ArrayList<>();
        String table;
        try (RowFile file = new RowFile(root.resolve("work/rows"), names)) {
            for (int row = 0; row < rows; row++) {
                long line = (long) row << 20;
                List<@Nullable String> values = new ArrayList<>(List.of("" + row % 7, "" + line));
                file.startRow(row % 7, line);
                for (int column = 0; column < columns; column++) {
                    String value = column == 1 ? "always" : field(random, longestField);
                    file.field(value);
                    values.add(value);
                }
                file.endRow();
                expected.add(values);
            }
            table = file.finish();
        }

        assertThat(session.query("FROM " + table, row -> values(row, 2 + columns)))
                .isEqualTo(expected);
    }

    private static @Nullable String field(Random random, int longest) {
        return switch (random.nextInt(5)) {
            case 0 -> null;
            case 1 -> "";
            case 2 -> "\0\n\"é😀";
            default -> "x".repeat(random.nextInt(longest));
        };
    }

    private static List<@Nullable String> values(ResultSet row, int columns) throws SQLException {
        List<@Nullable String> values = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
            values.add(row.getString(column));
        }
        return values;
    }
}
