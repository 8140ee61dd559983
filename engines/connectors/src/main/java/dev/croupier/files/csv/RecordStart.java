package dev.croupier.files.csv;

import dev.croupier.lines.LineReader;
import dev.croupier.lines.TextFile;
import java.io.IOException;
import java.util.OptionalLong;

/**
 * Finds where a record starts in the middle of a file, exactly, and without reading all that comes before.
 *
 * <p>A line starts either between records or inside a quoted field. Both cases are followed from a little before the
 * offset. If they arrive at the same record, it does not matter which was true. A case is also ruled out if it leaves a
 * quote unclosed: were it the true one, the task that owns that record would fail the job. Otherwise the search starts
 * further back, in the end at the first record, where the case is known.
 */
public final class RecordStart {
    private static final long FIRST_LOOK_BACK = 4096;

    private RecordStart() {}

    /** The start of the first record at or after {@code offset}, or nothing if an earlier one never ends. */
    public static OptionalLong find(TextFile file, Dialect dialect, long firstRecord, long offset) throws IOException {
        if (dialect.quote() == Dialect.NO_QUOTE) {
            return OptionalLong.of(offset);
        }
        for (long back = FIRST_LOOK_BACK; offset - back > firstRecord; back *= 16) {
            OptionalLong ifBetween = follow(file, dialect, offset - back, offset, false);
            OptionalLong ifInside = follow(file, dialect, offset - back, offset, true);
            if (ifInside.isEmpty() || ifInside.equals(ifBetween)) {
                return ifBetween;
            }
            if (ifBetween.isEmpty()) {
                return ifInside;
            }
        }
        return follow(file, dialect, firstRecord, offset, false);
    }

    private static OptionalLong follow(TextFile file, Dialect dialect, long from, long offset, boolean insideQuotes)
            throws IOException {
        try (LineReader lines = file.lines(from, offset)) {
            Records records = new Records(lines, dialect);
            if (insideQuotes) {
                records.skipFromInsideQuotes();
            }
            while (!records.isUnclosed()) {
                if (!records.skip()) {
                    return OptionalLong.of(lines.nextOffset());
                }
            }
            return OptionalLong.empty();
        }
    }
}
