package dev.croupier.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.files.rows.Spool;
import dev.croupier.lines.ByteSearch;
import dev.croupier.lines.LineReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over CSV records. A quote opens a field only at its start, and elsewhere is text. So at the start of a line
 * there are just two states: between records, and inside a quoted field.
 */
public final class Records {
    private final LineReader lines;
    private final Dialect dialect;
    private final byte[] delimiter;

    /** Whether every delimiter is one byte. */
    private final boolean isSimple;

    private byte[] text = new byte[1024];
    private int length;
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private boolean[] quoted = new boolean[16];
    private int size;
    private long line;
    private boolean open;
    private @Nullable String problem;

    public Records(LineReader lines, Dialect dialect) {
        this.lines = lines;
        this.dialect = dialect;
        this.delimiter = dialect.delimiter().getBytes(UTF_8);
        isSimple = delimiter.length == 1 && !dialect.padded();
    }

    /** Moves to the next record, if one starts in the range of the lines. */
    public boolean next() throws IOException {
        return read(false, true);
    }

    /** Like {@link #next}, but keeps nothing of the record, however long. */
    boolean skip() throws IOException {
        return read(false, false);
    }

    /** Passes over the rest of a record, taking the next line to start inside one of its quoted fields. */
    void skipFromInsideQuotes() throws IOException {
        read(true, false);
    }

    /** Whether a quote is still open at the end of the file, or at the greatest length of a record. */
    public boolean isUnclosed() {
        return open;
    }

    @Nullable
    public String problem() {
        return problem;
    }

    public long line() {
        return line;
    }

    int size() {
        return size;
    }

    String text() {
        return new String(text, 0, length, UTF_8);
    }

    boolean isQuoted(int field) {
        return quoted[field];
    }

    boolean isBlank(int field) {
        return skipSpaces(starts[field], ends[field]) == ends[field];
    }

    boolean holds(int field, byte[] value) {
        return ends[field] - starts[field] == value.length
                && Arrays.equals(text, starts[field], ends[field], value, 0, value.length);
    }

    String value(int field) {
        String value = new String(text, starts[field], ends[field] - starts[field], UTF_8);
        if (!hasEscapes(field)) {
            return value;
        }
        StringBuilder unescaped = new StringBuilder(value.length());
        for (int i = 0; i < value.length(); i++) {
            if (i + 1 < value.length() && isEscape(value.charAt(i), value.charAt(i + 1))) {
                i++;
            }
            unescaped.append(value.charAt(i));
        }
        return unescaped.toString();
    }

    public List<String> values() {
        return IntStream.range(0, size).mapToObj(this::value).toList();
    }

    void write(int field, Spool target) {
        if (hasEscapes(field)) {
            target.field(value(field));
        } else {
            target.field(text, starts[field], ends[field]);
        }
    }

    private boolean read(boolean insideQuotes, boolean keep) throws IOException {
        long start = lines.nextOffset();
        open = insideQuotes;
        if (!(insideQuotes ? lines.nextBeyondRange() : lines.next())) {
            return false;
        }
        line = lines.count();
        problem = null;
        length = 0;
        size = 0;
        do {
            if (!keep) {
                length = 0;
                size = 0;
            }
            appendLine();
        } while (open && lines.nextOffset() - start <= LineReader.MAX_LENGTH && lines.nextBeyondRange());
        return true;
    }

    private void appendLine() {
        int position = length;
        int count = lines.toWithLineEnd() - lines.from();
        if (length + count + ByteSearch.BLOCK > text.length) {
            text = Arrays.copyOf(text, length + count + ByteSearch.BLOCK + length / 2);
        }
        System.arraycopy(lines.bytes(), lines.from(), text, length, count);
        if (!lines.isValid()) {
            problem = LineReader.INVALID_TEXT;
        }
        int end = length + lines.to() - lines.from();
        if (!open && isSimple && splitIfUnquoted(end)) {
            length = end;
            return;
        }
        do {
            position = readField(position, end) + delimiter.length;
        } while (position <= end);
        length = open ? length + count : end;
    }

    /** Reads a field, or the rest of the open one, and returns where the delimiter or the line's end is. */
    private int readField(int from, int end) {
        int position = from;
        if (!open) {
            position = dialect.padded() && size > 0 ? skipSpaces(position, end) : position;
            open = position < end && text[position] == dialect.quote();
            quoted[size] = open;
            starts[size] = open ? ++position : position;
        }
        int fieldEnd;
        if (open) {
            fieldEnd = findClosingQuote(position, end);
            if (fieldEnd == end) {
                return end;
            }
            open = false;
            position = findDelimiter(fieldEnd + 1, end);
            if (skipSpaces(fieldEnd + 1, position) < position) {
                problem = "text follows the quote that closes a field. If quotes inside fields are written \\\", set"
                        + " options.escape to \\; if the file does not quote fields, set options.quote to ''";
            }
        } else {
            fieldEnd = findDelimiter(position, end);
            position = fieldEnd;
        }
        ends[size++] = fieldEnd;
        reserve(size);
        return position;
    }

    /** Reads the usual line, which has no quote at all, a block at a time. Any other it leaves unread. */
    private boolean splitIfUnquoted(int end) {
        int count = 0;
        int start = 0;
        for (int block = 0; block < end; block += ByteSearch.BLOCK) {
            long within = end - block < ByteSearch.BLOCK ? (1L << (end - block)) - 1 : -1;
            if (dialect.quote() != Dialect.NO_QUOTE
                    && (ByteSearch.inBlock(text, block, dialect.quote()) & within) != 0) {
                return false;
            }
            reserve(count + ByteSearch.BLOCK);
            for (long found = ByteSearch.inBlock(text, block, delimiter[0]) & within; found != 0; found &= found - 1) {
                starts[count] = start;
                start = block + Long.numberOfTrailingZeros(found) + 1;
                ends[count++] = start - 1;
            }
        }
        starts[count] = start;
        ends[count] = end;
        size = count + 1;
        Arrays.fill(quoted, 0, size, false);
        return true;
    }

    private void reserve(int field) {
        if (field >= starts.length) {
            starts = Arrays.copyOf(starts, 2 * field);
            ends = Arrays.copyOf(ends, 2 * field);
            quoted = Arrays.copyOf(quoted, 2 * field);
        }
    }

    private int findClosingQuote(int from, int end) {
        int quote = dialect.quote();
        int escape = dialect.escape();
        int at = from;
        while ((at = ByteSearch.controlOr(text, at, end, quote, escape)) < end) {
            boolean escaped = at + 1 < end && isEscape(text[at], text[at + 1]);
            if (!escaped && text[at] == quote) {
                return at;
            }
            at += escaped ? 2 : 1;
        }
        return end;
    }

    private int findDelimiter(int from, int end) {
        byte first = delimiter[0];
        for (int i = from; i <= end - delimiter.length; i++) {
            if (text[i] == first
                    && (delimiter.length == 1
                            || Arrays.equals(text, i, i + delimiter.length, delimiter, 0, delimiter.length))) {
                return i;
            }
        }
        return end;
    }

    private int skipSpaces(int from, int end) {
        int position = from;
        while (position < end && text[position] == ' ') {
            position++;
        }
        return position;
    }

    private boolean isEscape(int first, int second) {
        return first == dialect.escape() && (second == dialect.quote() || second == dialect.escape());
    }

    private boolean hasEscapes(int field) {
        for (int i = starts[field]; quoted[field] && i < ends[field]; i++) {
            if (text[i] == dialect.escape()) {
                return true;
            }
        }
        return false;
    }
}
