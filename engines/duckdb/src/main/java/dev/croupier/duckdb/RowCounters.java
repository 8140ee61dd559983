package dev.croupier.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBWritableVector;

/** Counts the rows that pass places inside a statement. It costs a call for each vector of rows, and none for a row. */
public final class RowCounters {
    private static final String FUNCTION = Schema.RESERVED_PREFIX + "count";

    private final Map<Integer, Long> counts = new ConcurrentHashMap<>();

    RowCounters(Connection database) throws SQLException {
        DuckDBFunctions.scalarFunction()
                .withName(FUNCTION)
                .withParameter(Integer.class)
                .withReturnType(Boolean.class)
                .withVolatile()
                .withVectorizedFunction(this::count)
                .register(database);
    }

    /** A condition that adds each row that it is computed for to a counter. It is not NULL, and means nothing else. */
    public static String passing(int counter) {
        return FUNCTION + "(" + counter + ") IS NULL";
    }

    public long get(int counter) {
        return counts.getOrDefault(counter, 0L);
    }

    public void reset() {
        counts.clear();
    }

    /** The results are left unwritten, which spares a call for each row. */
    private void count(DuckDBDataChunkReader arguments, DuckDBWritableVector results) {
        if (arguments.rowCount() > 0) {
            counts.merge(arguments.vector(0).getInt(0), arguments.rowCount(), Long::sum);
        }
    }
}
