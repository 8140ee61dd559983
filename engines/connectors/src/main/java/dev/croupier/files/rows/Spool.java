package dev.croupier.files.rows;

import dev.croupier.duckdb.Sql;
import dev.croupier.files.values.Field;
import dev.croupier.files.values.PlainSpelling;
import dev.croupier.files.values.Scalar;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The scratch copy of a task's splits that one of DuckDB's readers reads, since those take no range of a file. It has
 * only the rows that are data and the fields that are needed, so the reader can neither refuse nor drop a row.
 *
 * <p>A row has the columns {@code slice}, {@code field0} and so on, and {@code line}. The reader gives a field its type
 * if all its values have a {@link PlainSpelling}, and otherwise leaves it as text, for SQL to check. So only a row with
 * another spelling needs its line, to name it in an error.
 */
public abstract class Spool implements AutoCloseable {
    /** The JDK copies each write through a direct buffer of the same size, which it keeps. */
    private static final int BUFFER_BYTES = 128 << 10;

    private static final int LEAST_ROW_LIMIT = 1 << 20;

    private final Path path;
    private final List<Field> fields;
    private final @Nullable PlainSpelling[] spellings;
    private final boolean[] checked;
    private final boolean[] typed;
    private final OutputStream out;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private int filled;
    private long flushed;
    private long rowStart;
    private long longestRow;
    private int column;
    private boolean needsLine;

    protected Spool(Path path, List<Field> fields) {
        this.path = path;
        this.fields = fields;
        spellings = new PlainSpelling[fields.size()];
        checked = new boolean[fields.size()];
        typed = new boolean[fields.size()];
        for (int i = 0; i < fields.size(); i++) {
            spellings[i] = fields.get(i).type().plainSpelling().orElse(null);
            typed[i] = spellings[i] != null;
            checked[i] = !(fields.get(i).type() instanceof Scalar.Text);
        }
        try {
            out = Files.newOutputStream(path);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The name of the column of a field. */
    public static String column(int field) {
        return "field" + field;
    }

    /** Each row must then be given every field, in order. */
    public final void startRow(int slice) {
        column = 0;
        needsLine = false;
        writeStart(slice);
    }

    /** A value, as the bytes that a file of this format has between a field's quotes. */
    public final void field(byte[] utf8, int from, int to) {
        PlainSpelling spelling = spellings[column];
        if (spelling == null || !spelling.matches(utf8, from, to)) {
            typed[column] = false;
            needsLine |= checked[column];
        }
        writeField(column++, utf8, from, to);
    }

    public final void field(@Nullable String text) {
        if (text == null) {
            writeNull();
            column++;
        } else {
            byte[] bytes = encode(text);
            field(bytes, 0, bytes.length);
        }
    }

    /** Has this row keep its line, whatever its values. */
    public final void keepLine() {
        needsLine = true;
    }

    public final void endRow(long line) {
        writeEnd(needsLine ? line : -1);
        longestRow = Math.max(longestRow, flushed + filled - rowStart);
        rowStart = flushed + filled;
    }

    /** Whether the reader converts this field, now that all rows have been written. */
    public final boolean isTyped(int field) {
        return typed[field];
    }

    /** Completes the file, and returns the table that reads it. */
    public final String finish() {
        flush();
        Map<String, String> types = new LinkedHashMap<>();
        types.put("slice", "INTEGER");
        for (int i = 0; i < fields.size(); i++) {
            types.put(column(i), typed[i] ? fields.get(i).type().sql() : "VARCHAR");
        }
        types.put("line", "BIGINT");
        return reader(Sql.literal(path.toString()), types, longestRow + LEAST_ROW_LIMIT);
    }

    @Override
    public final void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    protected abstract void writeStart(int slice);

    protected abstract void writeField(int field, byte[] utf8, int from, int to);

    protected abstract void writeNull();

    /** @param line negative to leave it out */
    protected abstract void writeEnd(long line);

    /** A text as {@link #field(byte[], int, int)} takes it. */
    protected abstract byte[] encode(String text);

    /** The SQL that reads the file, given the type of each column by its name, and more bytes than any row has. */
    protected abstract String reader(String file, Map<String, String> types, long rowLimit);

    protected final void put(int value) {
        if (filled == buffer.length) {
            flush();
        }
        buffer[filled++] = (byte) value;
    }

    protected final void put(byte[] bytes, int from, int to) {
        int at = from;
        while (to - at > buffer.length - filled) {
            int room = buffer.length - filled;
            System.arraycopy(bytes, at, buffer, filled, room);
            at += room;
            filled += room;
            flush();
        }
        System.arraycopy(bytes, at, buffer, filled, to - at);
        filled += to - at;
    }

    protected final void putNumber(long number) {
        if (number >= 10) {
            putNumber(number / 10);
        }
        put((int) ('0' + number % 10));
    }

    /** Unchecked, so that it cannot pass for a fault of the file that is being read. */
    private void flush() {
        try {
            out.write(buffer, 0, filled);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        flushed += filled;
        filled = 0;
    }
}
