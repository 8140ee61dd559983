package dev.croupier.lines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.failure.JobFailure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file of lines. Each line belongs to the byte range in which it starts, so ranges that cover a file read each line
 * once. Only uncompressed UTF-8 can be entered in the middle: all the lines of any other file start at offset 0.
 */
public final class TextFile {
    private static final int LONGEST_MARK = 4;

    private final FileBytes bytes;
    private final Compression compression;
    private final Charset encoding;
    private @Nullable Boolean enteredAtTopOnly;

    /** A byte-order mark overrides {@code encoding}. */
    public TextFile(FileBytes bytes, Compression compression, Charset encoding) {
        this.bytes = bytes;
        this.compression = compression;
        this.encoding = encoding;
    }

    public String path() {
        return bytes.path();
    }

    /** The lines that start from {@code start} up to, and not at, {@code end}. */
    public LineReader lines(long start, long end) throws IOException {
        if (start == 0) {
            return fromTop(end);
        }
        return isEnteredAtTopOnly()
                ? new LineReader(this, InputStream.nullInputStream(), 0, 0, false)
                : within(start, end);
    }

    /** The whole lines in about the first {@code length} bytes of text, and no fewer than {@code minimumLines}. */
    public Head head(int length, long minimumLines) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (LineReader lines = fromTop(length)) {
            boolean more = true;
            while (more && (text.size() < length || lines.count() < minimumLines)) {
                more = lines.nextBeyondRange();
                text.write(lines.bytes(), lines.from(), lines.toWithLineEnd() - lines.from());
            }
            return new Head(path(), text.toByteArray(), lines.nextOffset() - text.size(), !more);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** How many lines start in a range. It reads them all, so it is for telling where a bad row is. */
    public long countLines(long start, long end) throws IOException {
        if (start >= end) {
            return 0;
        }
        try (LineReader lines = lines(start, end)) {
            while (lines.next()) {
                // Only the count is wanted.
            }
            return lines.count();
        }
    }

    /** Whether the range at offset 0 has all the lines. */
    public boolean isEnteredAtTopOnly() throws IOException {
        if (compression != Compression.NONE) {
            return true;
        }
        if (enteredAtTopOnly == null) {
            try (InputStream top = bytes.open(0, Math.min(LONGEST_MARK, bytes.size()))) {
                enteredAtTopOnly = isTransformed(charsetOf(withMark(top)));
            }
        }
        return enteredAtTopOnly;
    }

    /** The failure for a fault in reading: the job's if the file is damaged, and otherwise the attempt's. */
    public RuntimeException failure(IOException fault) {
        return failure(fault, "Replace the file, or set options.compression to what it really has.");
    }

    /** As {@link #failure(IOException)}, with other advice for a damaged file. */
    public RuntimeException failure(IOException fault, String advice) {
        if (compression == Compression.NONE || fault instanceof ReadAheadStream.Fault) {
            return new UncheckedIOException("cannot read " + path() + ": " + fault.getMessage(), fault);
        }
        return JobFailure.badData(path() + " is cut short, damaged or not "
                + compression.name().toLowerCase(Locale.ROOT)
                + (fault.getMessage() == null ? "" : " (" + fault.getMessage() + ")")
                + ". " + advice);
    }

    private LineReader within(long start, long end) throws IOException {
        // The byte before the range tells whether a line starts with it.
        LineReader lines = new LineReader(this, new ReadAheadStream(bytes, start - 1, end), start - 1, end, false);
        lines.skipPartialLine();
        return lines;
    }

    private LineReader fromTop(long end) throws IOException {
        InputStream stored = new ReadAheadStream(bytes, 0, end);
        try {
            BOMInputStream text = withMark(bytes.size() == 0 ? stored : compression.decompress(stored));
            Charset charset = charsetOf(text);
            return new LineReader(
                    this,
                    charset.equals(UTF_8) ? text : asUtf8(text, charset),
                    0,
                    isTransformed(charset) ? Long.MAX_VALUE : end,
                    !charset.equals(UTF_8));
        } catch (IOException | RuntimeException e) {
            stored.close();
            throw e;
        }
    }

    private boolean isTransformed(Charset charset) {
        return compression != Compression.NONE || !charset.equals(UTF_8);
    }

    private Charset charsetOf(BOMInputStream text) throws IOException {
        return text.hasBOM() ? Charset.forName(text.getBOMCharsetName()) : encoding;
    }

    /** The mark stays in the stream, so that offsets are the file's. */
    private static BOMInputStream withMark(InputStream text) throws IOException {
        return BOMInputStream.builder()
                .setInputStream(text)
                .setInclude(true)
                .setByteOrderMarks(
                        ByteOrderMark.UTF_8,
                        ByteOrderMark.UTF_16LE,
                        ByteOrderMark.UTF_16BE,
                        ByteOrderMark.UTF_32LE,
                        ByteOrderMark.UTF_32BE)
                .get();
    }

    private static InputStream asUtf8(InputStream text, Charset charset) throws IOException {
        CharsetDecoder decoder = charset.newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(LineReader.UNDECODABLE);
        return ReaderInputStream.builder()
                .setReader(new InputStreamReader(text, decoder))
                .setCharset(UTF_8)
                .get();
    }
}
