package dev.croupier.table.read.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.table.sql.Sql;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scratch file through which rows of text reach DuckDB. It is CSV of one strict dialect, so DuckDB has nothing to
 * detect, and can neither refuse nor drop a row. A row has the columns {@code slice} and {@code line}, then its fields.
 */
public final class RowFile implements Closeable {
    /** Like the delimiter, it is rare in real text, so that few fields need quotes, which slow DuckDB down. */
    private static final byte QUOTE = 1;

    private static final byte DELIMITER = 2;

    private static final int LONGEST_NUMBER = 20;

    private final Path path;
    private final OutputStream stream;
    private final byte[] buffer = new byte[1 << 16];
    private int filled;
    private long flushed;
    private long rowStart;
    private long longestRow;

    public RowFile(Path path) throws IOException {
        this.path = path;
        this.stream = Files.newOutputStream(path);
    }

    public void startRow(int slice, long line) throws IOException {
        rowStart = flushed + filled;
        put(slice);
        put(DELIMITER);
        put(line);
    }

    public void field(byte[] utf8, int from, int to) throws IOException {
        put(DELIMITER);
        if (from < to && !hasControls(utf8, from, to)) {
            put(utf8, from, to);
            return;
        }
        put(QUOTE);
        int start = from;
        for (int i = from; i < to; i++) {
            if (utf8[i] == QUOTE) {
                put(utf8, start, i + 1);
                start = i;
            }
        }
        put(utf8, start, to);
        put(QUOTE);
    }

    public void field(@Nullable String text) throws IOException {
        if (text == null) {
            put(DELIMITER);
        } else {
            byte[] utf8 = text.getBytes(UTF_8);
            field(utf8, 0, utf8.length);
        }
    }

    public void endRow() throws IOException {
        put((byte) '\n');
        longestRow = Math.max(longestRow, flushed + filled - rowStart);
    }

    /** The table function that reads the closed file, and gives its fields these names. */
    public String table(List<String> fieldNames) {
        StringBuilder columns = new StringBuilder("slice: 'INTEGER', line: 'BIGINT'");
        fieldNames.forEach(name -> columns.append(", ").append(name).append(": 'VARCHAR'"));
        long size = Math.max(longestRow + 1024, 2 << 20);
        return "read_csv(" + Sql.literal(path.toString()) + ", columns = {" + columns + "}, auto_detect = false,"
                + " header = false, delim = chr(" + DELIMITER + "), quote = chr(" + QUOTE + "), escape = chr(" + QUOTE
                + "),"
                + " new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false, parallel = false,"
                + " max_line_size = " + size + ", buffer_size = " + size + ")";
    }

    @Override
    public void close() throws IOException {
        try (stream) {
            flush();
        }
    }

    private static boolean hasControls(byte[] utf8, int from, int to) {
        for (int i = from; i < to; i++) {
            if (Byte.toUnsignedInt(utf8[i]) <= '\r') {
                return true;
            }
        }
        return false;
    }

    private void put(byte value) throws IOException {
        if (filled == buffer.length) {
            flush();
        }
        buffer[filled++] = value;
    }

    private void put(long number) throws IOException {
        if (filled + LONGEST_NUMBER > buffer.length) {
            flush();
        }
        for (long rest = number; rest >= 10; rest /= 10) {
            filled++;
        }
        int position = filled++;
        long rest = number;
        do {
            buffer[position--] = (byte) ('0' + rest % 10);
            rest /= 10;
        } while (rest > 0);
    }

    private void put(byte[] bytes, int from, int to) throws IOException {
        for (int position = from; position < to; ) {
            if (filled == buffer.length) {
                flush();
            }
            int count = Math.min(to - position, buffer.length - filled);
            System.arraycopy(bytes, position, buffer, filled, count);
            filled += count;
            position += count;
        }
    }

    private void flush() throws IOException {
        stream.write(buffer, 0, filled);
        flushed += filled;
        filled = 0;
    }
}
