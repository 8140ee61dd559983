package dev.croupier.files.read;

import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.JobFailure;
import java.util.List;
import java.util.Optional;

/** One partition of a {@link Scan}, or of another input, in a task. */
public interface OpenScan extends AutoCloseable {
    /** The query for the rows that come from one file. */
    record FileRows(String path, String query) {}

    /** Selects the rows in file order, with all the schema's columns. Those that are not needed may be NULL. */
    String query();

    /** The same rows file by file, so that a failure can be traced to one. Empty if they cannot be told apart. */
    default List<FileRows> files() {
        return List.of();
    }

    /** What is wrong with the input, if that is why a statement that holds the query failed. */
    default Optional<JobFailure> explain(SqlFailure failure) {
        return Optional.empty();
    }

    /** Fails if a file changed while DuckDB was reading it. So close a scan before its rows are taken as final. */
    @Override
    default void close() {}
}
