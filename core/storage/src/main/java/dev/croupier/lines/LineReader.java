package dev.croupier.lines;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.failure.JobFailure;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;

/**
 * A cursor over lines of UTF-8, which end at LF, CRLF or CR. It copies nothing: a line is a range of {@link #bytes},
 * good until the cursor moves.
 */
public final class LineReader implements Closeable {
    /** The most bytes that a line, or a record of several lines, may have. */
    public static final int MAX_LENGTH = 32 << 20;

    /** What is wrong with a line that is not {@link #isValid valid}. */
    public static final String INVALID_TEXT = "the bytes are not text in the expected encoding."
            + " Set options.encoding (UTF-8 by default) to the file's, such as windows-1252";

    /** Stands for what another encoding did not have. Unlike U+FFFD it is no character, so no text has it. */
    static final String UNDECODABLE = "\uFFFF";

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final long LOW_BITS = 0x0101010101010101L;
    private static final long TOP_BITS = 0x8080808080808080L;

    private final TextFile file;
    private final InputStream stream;
    private final long end;
    private final boolean transcoded;
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final CharBuffer decoded = CharBuffer.allocate(1024);
    private byte[] buffer = new byte[1 << 16];
    private ByteBuffer words = ByteBuffer.wrap(buffer).order(LITTLE_ENDIAN);
    private long bufferOffset;
    private int filled;
    private long firstOffset;
    private long count;
    private int from;
    private int to;
    private int next;
    private boolean ascii;

    LineReader(TextFile file, InputStream stream, long offset, long end, boolean transcoded) {
        this.transcoded = transcoded;
        this.file = file;
        this.stream = stream;
        this.bufferOffset = offset;
        this.end = end;
    }

    /** Moves to the next line, if one starts in the range. */
    public boolean next() throws IOException {
        return nextOffset() < end && nextBeyondRange();
    }

    /** Moves to the next line of the file, wherever it starts. */
    public boolean nextBeyondRange() throws IOException {
        boolean top = nextOffset() == 0;
        advance();
        int mark = BYTE_ORDER_MARK.length;
        if (top && Arrays.equals(buffer, from, Math.min(to, from + mark), BYTE_ORDER_MARK, 0, mark)) {
            from += mark;
        }
        if (from == next) {
            return false;
        }
        count++;
        return true;
    }

    /** Passes over lines, wherever they start. */
    public void skip(long lines) throws IOException {
        for (long skipped = 0; skipped < lines && nextBeyondRange(); skipped++) {
            // The condition has moved the cursor.
        }
    }

    public byte[] bytes() {
        return buffer;
    }

    public int from() {
        return from;
    }

    /** Where the line's text ends. */
    public int to() {
        return to;
    }

    /** Where the LF, CRLF or CR after the line's text ends. */
    public int toWithLineEnd() {
        return next;
    }

    /** The line, with U+FFFD for whatever is not valid. */
    public String text() {
        return new String(buffer, from, to - from, ascii ? ISO_8859_1 : UTF_8);
    }

    public boolean isValid() {
        if (ascii || transcoded) {
            return ascii || !text().contains(UNDECODABLE);
        }
        ByteBuffer line = ByteBuffer.wrap(buffer, from, to - from);
        decoder.reset();
        CoderResult result;
        do {
            result = decoder.decode(line, decoded.clear(), true);
        } while (result.isOverflow());
        return !result.isError();
    }

    /** How many lines this cursor has given, the current one included. */
    public long count() {
        return count;
    }

    /** Where the first of the counted lines starts. */
    public long firstOffset() {
        return firstOffset;
    }

    /** Where the line after the current one starts. */
    public long nextOffset() {
        return bufferOffset + next;
    }

    /** Whether all that follows the current line, if anything, is a few bytes out of {@code filler}. */
    public boolean isFollowedOnlyBy(String filler) throws IOException {
        for (int ahead = 0; ahead < 1 << 20; ahead++) {
            if (next + ahead == filled && !fill()) {
                return true;
            }
            if (filler.indexOf(buffer[next + ahead]) < 0) {
                return false;
            }
        }
        return false;
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }

    void skipPartialLine() throws IOException {
        advance();
        firstOffset = nextOffset();
    }

    private void advance() throws IOException {
        from = next;
        to = next;
        ascii = true;
        while (!findLineEnd()) {
            if (!fill()) {
                next = to;
                return;
            }
        }
        next = to + 1;
        if (buffer[to] == '\r' && (next < filled || fill()) && buffer[next] == '\n') {
            next++;
        }
    }

    private boolean findLineEnd() throws IOException {
        byte[] bytes = buffer;
        int limit = filled;
        int i = to;
        while ((i = skipPrintable(i, limit)) < limit && bytes[i] != '\n' && bytes[i] != '\r') {
            ascii &= bytes[i++] >= 0;
        }
        to = i;
        if (to - from > MAX_LENGTH) {
            // For a range that starts inside this line, it is the counting that fails, with the right number.
            long line = file.countLines(0, count == 0 ? bufferOffset + from : firstOffset) + count + 1;
            throw JobFailure.badData(file.path() + ", line " + line + ": the line is longer than " + (MAX_LENGTH >> 20)
                    + " MiB, which is the most that can be read");
        }
        return i < limit;
    }

    /** Passes over bytes above CR, eight at a time, and so may stop at one among the last seven. */
    private int skipPrintable(int start, int limit) {
        int i = start;
        long seen = 0;
        for (; i <= limit - Long.BYTES; i += Long.BYTES) {
            long word = words.getLong(i);
            // Subtracting sets the top bit of a byte up to CR. It may borrow, but only from later bytes.
            long controls = (word - ('\r' + 1) * LOW_BITS) & ~word & TOP_BITS;
            if (controls != 0) {
                seen |= word & (controls - 1) & ~controls;
                i += Long.numberOfTrailingZeros(controls) / Byte.SIZE;
                break;
            }
            seen |= word;
        }
        ascii &= (seen & TOP_BITS) == 0;
        return i;
    }

    /** Reads more, and keeps what the buffer holds from the current line on. */
    private boolean fill() throws IOException {
        if (filled == buffer.length) {
            int kept = filled - from;
            byte[] target = kept > buffer.length / 2 ? new byte[kept + Math.min(kept, MAX_LENGTH / 4)] : buffer;
            System.arraycopy(buffer, from, target, 0, kept);
            buffer = target;
            words = ByteBuffer.wrap(target).order(LITTLE_ENDIAN);
            bufferOffset += from;
            to -= from;
            next -= from;
            filled = kept;
            from = 0;
        }
        int read = stream.read(buffer, filled, buffer.length - filled);
        filled += Math.max(read, 0);
        return read >= 0;
    }
}
