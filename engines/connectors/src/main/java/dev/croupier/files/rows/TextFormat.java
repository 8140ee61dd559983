package dev.croupier.files.rows;

import dev.croupier.files.values.Field;
import dev.croupier.lines.LineReader;
import dev.croupier.lines.TextFile;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each line is a row of one field. */
record TextFormat() implements RowFormat {
    @Override
    public RowCursor rows(TextFile file, long start, long end, List<Field> wanted) throws IOException {
        return new LineRows(file.lines(start, end)) {
            @Override
            public boolean next() throws IOException {
                return lines.next();
            }

            @Override
            public @Nullable String problem() {
                return lines.isValid() ? null : LineReader.INVALID_TEXT;
            }

            @Override
            public void writeFields(Spool target) {
                if (!wanted.isEmpty()) {
                    target.field(lines.bytes(), lines.from(), lines.to());
                }
            }
        };
    }
}
