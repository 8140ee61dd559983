package dev.croupier.files.rows;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The rows, good and bad, that start in a byte range of a file. */
public interface RowCursor extends Closeable {
    /** Counts of rows that are no data. */
    record Skipped(long titles, long footers, long emptyRows) {
        public static final Skipped NONE = new Skipped(0, 0, 0);
    }

    boolean next() throws IOException;

    /** Where the line that {@link #line} calls 1 starts. */
    long firstOffset();

    /** The line on which the row starts. */
    long line();

    /** The row as the file has it. */
    String text();

    /** Why the row cannot be taken apart, and what to change, or null if it can. */
    @Nullable
    String problem();

    /** What has been passed over so far. */
    default Skipped skipped() {
        return Skipped.NONE;
    }

    /** Writes each wanted field of a row that has no problem. */
    void writeFields(Spool target);
}
