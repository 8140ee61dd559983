package dev.croupier.files.rows;

import dev.croupier.lines.TextFile;
import java.io.IOException;
import java.io.Serializable;

/**
 * What the rows beyond a sample add to it: new keys, wider numbers, and the types of columns that it had no value for.
 * Values that are of another kind than the sample's have no say, and so stay bad rows.
 */
public interface Survey extends Serializable {
    /** Looks at the rows that start in a range of a file, and returns how many there are. */
    long add(RowFormat format, TextFile file, long start, long end) throws IOException;
}
