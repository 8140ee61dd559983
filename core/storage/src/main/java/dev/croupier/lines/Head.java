package dev.croupier.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** The first lines of a file, in memory as UTF-8, to be read as often as needed.
 *
 * @param offset where they start in the real file, which is after any byte-order mark
 * @param isWhole whether the file is known to have no more lines
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Head(String path, byte[] text, long offset, boolean isWhole) implements FileBytes {

    /** These lines as a file of their own. */
    public TextFile file() {
        return new TextFile(this, Compression.NONE, UTF_8);
    }

    @Override
    public long size() {
        return text.length;
    }

    @Override
    public InputStream open(long from, long length) {
        return new ByteArrayInputStream(text, Math.toIntExact(from), Math.toIntExact(length));
    }
}
