package dev.croupier.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.files.rows.RowFile;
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
final class Records {
    private final LineReader lines;
    private final Dialect dialect;
    private final byte[] delimiter;
    private byte[] text = new byte[1024];
    private int length;
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private boolean[] quoted = new boolean[16];
    private int size;
    private long line;
    private boolean open;
    private @Nullable String problem;

    Records(LineReader lines, Dialect dialect) {
        this.lines = lines;
        this.dialect = dialect;
        this.delimiter = dialect.delimiter().getBytes(UTF_8);
    }

    /** Moves to the next record, if one starts in the range of the lines. */
    boolean next() throws IOException {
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
    boolean isUnclosed() {
        return open;
    }

    @Nullable
    String problem() {
        return problem;
    }

    long line() {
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

    List<String> values() {
        return IntStream.range(0, size).mapToObj(this::value).toList();
    }

    void write(int field, RowFile target) throws IOException {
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
        if (length + count > text.length) {
            text = Arrays.copyOf(text, length + count + length / 2);
        }
        System.arraycopy(lines.bytes(), lines.from(), text, length, count);
        if (!lines.isValid()) {
            problem = LineReader.INVALID_TEXT;
        }
        int end = length + lines.to() - lines.from();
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
        if (size == starts.length) {
            starts = Arrays.copyOf(starts, size * 2);
            ends = Arrays.copyOf(ends, size * 2);
            quoted = Arrays.copyOf(quoted, size * 2);
        }
        return position;
    }

    private int findClosingQuote(int from, int end) {
        int quote = dialect.quote();
        int escape = dialect.escape();
        for (int i = from; i < end; i++) {
            if (text[i] == quote || text[i] == escape) {
                if (i + 1 < end && isEscape(text[i], text[i + 1])) {
                    i++;
                } else if (text[i] == quote) {
                    return i;
                }
            }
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
