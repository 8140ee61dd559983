package dev.croupier.table.read.json;

import dev.croupier.lines.TextFile;
import dev.croupier.table.read.rows.RowCursor;
import dev.croupier.table.read.rows.RowFormat;
import dev.croupier.table.read.values.Field;
import java.io.IOException;
import java.util.List;

/**
 * Each line that is not blank is an object, whose keys are columns.
 *
 * @param keys all the keys that the job knows of, wanted or not
 * @param allKeys whether the job reads every key, so that an unknown one would be lost
 */
record JsonFormat(List<String> keys, boolean allKeys, List<String> nullValues) implements RowFormat {
    @Override
    public RowCursor rows(TextFile file, long start, long end, List<Field> wanted) throws IOException {
        return new JsonRows(file.lines(start, end), this, wanted);
    }
}
