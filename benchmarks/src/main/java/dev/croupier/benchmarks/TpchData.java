package dev.croupier.benchmarks;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The tables of TPC-H, with money as decimals, as its specification has it. */
final class TpchData {
    private TpchData() {}

    /** Generates the table in the database, and returns the query that reads it. */
    static <E extends TpchEntity> String load(DuckDb duckDb, TpchTable<E> table, double scale) throws SQLException {
        duckDb.execute(table.getColumns().stream()
                .map(column -> column.getColumnName() + " " + type(column))
                .collect(Collectors.joining(", ", "CREATE TABLE generated (", ")")));
        try (DuckDBAppender appender =
                duckDb.connection().unwrap(DuckDBConnection.class).createAppender("generated")) {
            for (E row : table.createGenerator(scale, 1, 1)) {
                appender.beginRow();
                for (TpchColumn<E> column : table.getColumns()) {
                    switch (column.getType().getBase()) {
                        case IDENTIFIER -> appender.append(column.getIdentifier(row));
                        case INTEGER -> appender.append(column.getInteger(row));
                        case DATE -> appender.append(LocalDate.ofEpochDay(column.getDate(row)));
                        case DOUBLE -> appender.append(column.getDouble(row));
                        case VARCHAR -> appender.append(column.getString(row));
                    }
                }
                appender.endRow();
            }
        }
        return table.getColumns().stream()
                .map(column -> (type(column).equals("DOUBLE") ? "%1$s::DECIMAL(15,2) AS %1$s" : "%s")
                        .formatted(column.getColumnName()))
                .collect(Collectors.joining(", ", "SELECT ", " FROM generated"));
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            default -> column.getType().getBase().name();
        };
    }
}
