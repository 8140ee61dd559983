package dev.croupier.files.json;

import dev.croupier.files.rows.RowFormat;
import dev.croupier.files.rows.Survey;
import dev.croupier.files.values.Example;
import dev.croupier.lines.LineReader;
import dev.croupier.lines.TextFile;
import java.io.IOException;

/** Has the shape of whole rows. */
record JsonSurvey(Shape rows) implements Survey {
    @Override
    public long add(RowFormat format, TextFile file, long start, long end) throws IOException {
        try (LineReader lines = file.lines(start, end)) {
            while (lines.next()) {
                if (!JsonLine.isBlank(lines)) {
                    rows.addRow(lines, file.path(), start == 0 ? lines.count() : Example.UNKNOWN_LINE);
                }
            }
            return lines.count();
        }
    }
}
