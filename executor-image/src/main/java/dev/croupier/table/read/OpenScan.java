package dev.croupier.table.read;

import dev.croupier.failure.JobFailure;
import dev.croupier.table.sql.SqlFailure;
import java.util.Optional;

/** One partition of a {@link Scan}, in a task. */
public interface OpenScan extends AutoCloseable {
    /** Selects the rows in file order, with all the schema's columns. Those that are not needed may be NULL. */
    String query();

    /** What is wrong with the input, if that is why a statement that holds the query failed. */
    Optional<JobFailure> explain(SqlFailure failure);

    /** Fails if a file changed while DuckDB was reading it. So close a scan before its rows are taken as final. */
    @Override
    default void close() {}
}
