package dev.croupier.files.csv.dialect;

import dev.croupier.files.csv.Dialect;
import dev.croupier.files.csv.Records;
import dev.croupier.lines.Head;
import dev.croupier.lines.LineReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first records of a file that are not empty, as one dialect reads them. */
record FirstRows(Dialect dialect, List<Row> rows) {
    private static final int MAX_ROWS = 100;

    /** A record, which is on the lines from {@code line} to {@code lastLine}. */
    record Row(
            long line,
            long lastLine,
            List<String> cells,
            @Nullable String problem) {
        /** How many cells there are up to the last that is not blank. */
        int extent() {
            int extent = cells.size();
            while (extent > 0 && cells.get(extent - 1).isBlank()) {
                extent--;
            }
            return extent;
        }
    }

    static FirstRows read(Head head, long skippedLines, Dialect dialect) throws IOException {
        List<Row> rows = new ArrayList<>();
        try (LineReader lines = head.file().lines(0, head.size())) {
            lines.skip(skippedLines);
            Records records = new Records(lines, dialect);
            while (rows.size() < MAX_ROWS && records.next()) {
                Row row = records.isUnclosed()
                        ? new Row(records.line(), lines.count(), List.of("\""), "a quote is never closed")
                        : new Row(records.line(), lines.count(), records.values(), records.problem());
                // The head may end inside a record that the file goes on to close.
                if (row.extent() > 0 && (rows.isEmpty() || !records.isUnclosed())) {
                    rows.add(row);
                }
            }
        }
        return new FirstRows(dialect, rows);
    }

    /** The most common number of fields; of several, the first that is more than one. */
    int width() {
        return rows.stream()
                .map(row -> row.cells().size())
                .distinct()
                .max(Comparator.comparingLong(this::countRowsOf).thenComparing(width -> width > 1))
                .orElse(1);
    }

    /** How many rows speak for this dialect, and more than any number if all do. */
    long score() {
        long fitting = width() == 1 ? 0 : countRowsOf(width());
        return fitting > 0 && fitting == rows.size() ? Long.MAX_VALUE : fitting;
    }

    boolean splitsFirstRow() {
        return !rows.isEmpty() && rows.get(0).cells().size() > 1;
    }

    private long countRowsOf(int width) {
        return rows.stream().filter(row -> row.cells().size() == width).count();
    }
}
