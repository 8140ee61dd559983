package dev.croupier.files.read;

import dev.croupier.duckdb.Schema;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What the driver has learnt of the insides of a step's files, which go by their index in the listing. */
interface FileContents {
    /** The columns to read. */
    Schema schema();

    /** Whether some file has a column of this name, read or not. */
    boolean hasColumn(String name);

    boolean hasRows(int file);

    TableStatistics statistics();

    /** It may leave out rows that are beyond the bounds. */
    Scan scan(ScanColumns projection, List<Integer> files, List<Condition.Bounds> bounds);

    /** Why those of these columns that the files leave unclear cannot be read, and what to set. */
    default Optional<String> doubts(Set<String> needed) {
        return Optional.empty();
    }

    /** The scan of the rows that {@link #scan} leaves out, if the step sets bad rows aside. */
    default Optional<Scan> rejects(List<Integer> files) {
        return Optional.empty();
    }
}
