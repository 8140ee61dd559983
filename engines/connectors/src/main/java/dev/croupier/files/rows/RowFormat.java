package dev.croupier.files.rows;

import dev.croupier.files.values.Field;
import dev.croupier.lines.TextFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/** How one file's bytes make rows. */
public interface RowFormat extends Serializable {
    /** The rows that start from {@code start} up to, and not at, {@code end}. */
    RowCursor rows(TextFile file, long start, long end, List<Field> wanted) throws IOException;

    /** Where such rows can write their fields. All the files of a read give the same kind. */
    default Spool spool(Path path, Spool.Contents contents) {
        return new CsvSpool(path, contents);
    }
}
