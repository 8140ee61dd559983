package dev.croupier.files.csv;

import dev.croupier.files.rows.RowFormat;
import dev.croupier.files.values.Field;
import dev.croupier.lines.LineReader;
import dev.croupier.lines.TextFile;
import java.io.IOException;
import java.util.List;

/**
 * How one CSV file is laid out.
 *
 * @param linesAbove how many lines, the header among them, precede the first row
 * @param titles how many of those are neither the header nor a {@code sep=}
 * @param firstRecord the offset of the line after those
 * @param names the file's columns
 * @param width how many fields a row may have: those past the named ones must be empty
 * @param header whether the names are in the file, so that a row which repeats them is no data
 */
public record CsvFormat(
        Dialect dialect,
        long linesAbove,
        long titles,
        long firstRecord,
        List<String> names,
        int width,
        boolean header,
        List<String> nullValues,
        EmptyRows emptyRows,
        boolean allowShortRows,
        Footer footer)
        implements RowFormat {

    /** What to do with a row that has no value, and with a blank line if there is just one column. */
    public enum EmptyRows {
        SKIP,
        KEEP,
        REFUSE,
        REFUSE_UNLESS_LAST
    }

    /** What to do with the last row. */
    public enum Footer {
        SKIP,
        KEEP,
        REFUSE_IF_LIKELY
    }

    @Override
    public CsvRows rows(TextFile file, long start, long end, List<Field> wanted) throws IOException {
        LineReader lines;
        if (start == 0) {
            lines = file.lines(0, end);
            lines.skip(linesAbove);
        } else if (start <= firstRecord || file.isEnteredAtTopOnly()) {
            lines = file.lines(Math.max(start, firstRecord), end);
        } else {
            lines = file.lines(
                    RecordStart.find(file, dialect, firstRecord, start).orElse(end), end);
        }
        return new CsvRows(file, lines, this, wanted, start == 0);
    }
}
