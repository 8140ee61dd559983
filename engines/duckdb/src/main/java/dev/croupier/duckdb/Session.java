package dev.croupier.duckdb;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A connection to a {@link Database}, for one thread. Every method throws {@link SqlFailure}. */
public final class Session implements AutoCloseable {
    /** Reads the row that a result stands on. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    static final String CANCELLED = "INTERRUPT Error: the task was cancelled";

    private final Connection connection;
    private volatile @Nullable Statement running;

    Session(Connection connection) {
        this.connection = connection;
    }

    /** Runs a statement, and returns how many rows it wrote. */
    public long execute(String sql) {
        try (Statement statement = start()) {
            statement.execute(sql);
            return statement.getLargeUpdateCount();
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    public <T> List<T> query(String sql, RowReader<T> reader) {
        try (Statement statement = start();
                ResultSet result = statement.executeQuery(sql)) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.read(result));
            }
            return rows;
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    /** The columns of a query, which is bound but not run. */
    public Schema describe(String query) {
        return new Schema(query("DESCRIBE " + query, row -> new Column(row.getString(1), row.getString(2))));
    }

    /** Makes the running statement fail. Any thread may call it. */
    public void cancel() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            // The statement ended first, which is all that was wanted.
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new SqlFailure(e);
        }
    }

    private Statement start() throws SQLException {
        if (Thread.currentThread().isInterrupted()) {
            throw new SQLException(CANCELLED);
        }
        Statement statement = connection.createStatement();
        running = statement;
        return statement;
    }
}
