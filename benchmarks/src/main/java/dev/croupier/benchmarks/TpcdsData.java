package dev.croupier.benchmarks;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The tables of TPC-DS. */
final class TpcdsData {
    static final List<String> TABLES =
            Table.getBaseTables().stream().map(Table::getName).toList();

    private TpcdsData() {}

    /** Generates a table as text in {@code file}, and returns the query that reads it. */
    static String load(String name, double scale, Path file) throws IOException {
        Table table = Table.getTable(name);
        try (BufferedWriter text = Files.newBufferedWriter(file)) {
            for (List<List<String>> rows : Results.constructResults(
                    table, Session.getDefaultSession().withScale(scale).withTable(table))) {
                if (!rows.isEmpty()) {
                    text.write(rows.get(0).stream()
                            .map(value -> requireNonNullElse(value, ""))
                            .collect(joining("|", "", "\n")));
                }
            }
        }
        String columns = Stream.of(table.getColumns())
                .map(column -> column.getName() + ": '" + type(column.getType()) + "'")
                .collect(joining(", "));
        return "FROM read_csv(" + DuckDb.literal(file)
                + ", delim = '|', quote = '', header = false, auto_detect = false, columns = {" + columns + "})";
    }

    private static String type(ColumnType type) {
        return switch (type.getBase()) {
            case IDENTIFIER -> "BIGINT";
            case CHAR -> "VARCHAR";
            case DECIMAL ->
                "DECIMAL(" + type.getPrecision().orElseThrow() + ", "
                        + type.getScale().orElseThrow() + ")";
            default -> type.getBase().name();
        };
    }
}
