package dev.croupier.sql.differential;

import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Folders of Parquet files, full of the values that have broken shuffles elsewhere. */
final class AwkwardTables {
    static final int COUNT = 12;

    private static final List<String> COLUMNS = List.of(
            "[-128, -5, -1, 0, 1, 5, 127, NULL]::TINYINT[]",
            "[-2147483648, -128, -5, -2, -1, 0, 1, 2, 5, NULL]::INTEGER[]",
            "[-2147483648, -5, -1, 0, 1, 2, 5, 9007199254740993, NULL]::BIGINT[]",
            "[0, 1, 2, 5, 4294967295, NULL]::UINTEGER[]",
            "[-5, -1, -0.25, 0, 1, 1.5, 5, NULL]::DECIMAL(9,2)[]",
            "[-2147483648, -5, -0.25, 0, 1, 1.5, NULL]::DECIMAL(22,4)[]",
            "['0.0', '-0.0', 'nan', '-nan', 'inf', '-5', '1', '1.5', NULL]::DOUBLE[]",
            "['0.0', '-0.0', 'nan', '-inf', '-5', '1', '-0.25', NULL]::FLOAT[]",
            "['', 'a', 'A', 'ab', 'b', 'é', 'it''s', 'a' || chr(10), 'longer than twelve bytes', NULL]",
            "['1969-12-31', '1970-01-01', '2024-02-29', NULL]::DATE[]",
            "['1969-12-31 00:00', '1970-01-01 00:00:00.000001', '2024-02-29 00:00', NULL]::TIMESTAMP[]",
            "['1 month', '30 days', '720 hours', '31 days', '1 second', NULL]::INTERVAL[]",
            "[[], [NULL], [-5], [-5, 1], [1, NULL], NULL]::BIGINT[][]",
            "[{'x': 0.0::DOUBLE, 'tag': 'a'}, {'x': '-0.0'::DOUBLE, 'tag': 'a'}, {'x': 'nan'::DOUBLE, 'tag': NULL},"
                    + " {'x': NULL, 'tag': NULL}, NULL]",
            "[true, false, NULL]");

    private AwkwardTables() {}

    /** Table 0 is empty, and in every third most rows have one value in each column. */
    static void write(Session session, Path volume) throws IOException {
        Random random = new Random(1);
        for (int table = 0; table < COUNT; table++) {
            List<String> columns = new ArrayList<>(COLUMNS);
            Collections.shuffle(columns, random);
            Path folder = Files.createDirectories(volume.resolve("table" + table));
            for (int file = 0; file <= table % 4; file++) {
                List<String> items = new ArrayList<>();
                for (String values : Stream.concat(
                                Stream.of(COLUMNS.get(table % 3)),
                                columns.stream().limit(5))
                        .toList()) {
                    String draw = "(hash(hash(i, " + random.nextInt() + ")) % 1000)::BIGINT";
                    String index = table % 3 == 2 ? "if(" + draw + " < 700, 1, " + draw + ")" : draw;
                    items.add("(%1$s)[1 + %2$s %% len(%1$s)] AS c%3$d".formatted(values, index, items.size()));
                }
                session.execute(
                        "COPY (SELECT %1$s FROM (FROM range(%2$d // 2) UNION ALL FROM range(%2$d // 2, %2$d)) rows(i)) TO %3$s (ROW_GROUP_SIZE 1)"
                                .formatted(
                                        String.join(", ", items),
                                        table == 0 || file == 2 ? 0 : 1 + random.nextInt(40),
                                        Sql.literal(folder.resolve(file + ".parquet")
                                                .toString())));
            }
        }
    }
}
