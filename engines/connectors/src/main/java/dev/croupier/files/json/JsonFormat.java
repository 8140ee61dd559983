package dev.croupier.files.json;

import dev.croupier.files.rows.RowCursor;
import dev.croupier.files.rows.RowFormat;
import dev.croupier.files.rows.Spool;
import dev.croupier.files.values.Field;
import dev.croupier.lines.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * Each line that is not blank is an object, whose keys are columns.
 *
 * @param keys all the keys that the job knows of, wanted or not
 * @param declared those whose type it gives, and with that the members to read
 * @param twins the folded keys that an object has in two spellings, and that must therefore be spelt as declared
 */
record JsonFormat(
        List<String> keys, List<String> declared, List<String> twins, UnknownKeys unknownKeys, List<String> nullValues)
        implements RowFormat {

    /** What a key means that is not among the known ones. */
    enum UnknownKeys {
        /** The job lists just what to read. */
        UNWANTED,
        /** The sample was too small. */
        OUTGROW,
        /** All rows have been looked at, so it is in one that is bad in some other way. */
        BAD
    }

    @Override
    public RowCursor rows(TextFile file, long start, long end, List<Field> wanted) throws IOException {
        return new JsonRows(file.lines(start, end), this, wanted);
    }

    @Override
    public Spool spool(Path path, Spool.Contents contents) {
        return new JsonSpool(path, contents);
    }
}
