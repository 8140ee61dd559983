package dev.croupier.benchmarks;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DuckDB in this process, on as many threads as the JVM has cores. */
public final class DuckDb implements AutoCloseable {
    private final Connection connection;

    DuckDb() throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:");
        execute("SET threads = " + Runtime.getRuntime().availableProcessors());
    }

    /** The process that is timed as the floor. Each argument is a statement. */
    public static void main(String[] statements) throws SQLException {
        try (DuckDb duckDb = new DuckDb()) {
            for (String statement : statements) {
                duckDb.execute(statement);
            }
        }
    }

    static String literal(Path path) {
        return "'" + path.toString().replace("'", "''") + "'";
    }

    /** Reads the parts in the folder, in the order of their names. */
    static String parquet(Path folder) {
        return "read_parquet(" + literal(folder.resolve("part-*")) + ")";
    }

    /** As {@link #parquet}, with one column, {@code line}. */
    static String lines(Path folder) {
        return "read_csv(" + literal(folder.resolve("part-*"))
                + ", columns = {line: 'VARCHAR'}, delim = '\t', quote = '', header = false, auto_detect = false)";
    }

    Connection connection() {
        return connection;
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    List<List<@Nullable Object>> rows(String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable Object> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getObject(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
