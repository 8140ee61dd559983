package dev.croupier.files.rows;

import dev.croupier.duckdb.Sql;
import dev.croupier.files.values.Field;
import dev.croupier.files.values.PlainSpelling;
import dev.croupier.files.values.Scalar;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * The scratch copy of a task's splits that one of DuckDB's readers reads, since those take no range of a file. It has
 * only the rows that are data and the fields that are needed, so the reader can neither refuse nor drop a row.
 *
 * <p>Its table has the columns {@code slice}, {@code field0} and so on, and {@code line}. The reader gives a field its type
 * if all its values have a {@link PlainSpelling}, and otherwise leaves it as text, for SQL to check. So only a row with
 * another spelling needs its line, to name it in an error. Every column costs the reader time, so the file has no other that it can do without. */
public abstract class Spool implements AutoCloseable {
    /** The JDK copies each write through a direct buffer of the same size, which it keeps. */
    private static final int BUFFER_BYTES = 128 << 10;

    private static final int LEAST_ROW_LIMIT = 1 << 20;

    private final Path path;
    private final List<Field> fields;
    private final @Nullable PlainSpelling[] spellings;
    private final boolean[] checked;
    private final boolean[] typed;
    private final boolean everyLine;
    private final boolean hasSlices;
    private final boolean hasLines;
    private final OutputStream out;
    private final byte[] buffer = new byte[BUFFER_BYTES];
    private final byte[] digits = new byte[Long.toString(Long.MAX_VALUE).length()];
    private int filled;
    private long flushed;
    private long rowStart;
    private long longestRow;
    private int column;
    private boolean needsLine;

    /**
     * What a spool is to hold.
     *
     * @param slices how many splits its rows come from
     * @param everyLine whether each row keeps its line, whatever its values
     */
    public record Contents(List<Field> fields, int slices, boolean everyLine) {}

    protected Spool(Path path, Contents contents) {
        List<Field> fields = contents.fields();
        everyLine = contents.everyLine();
        hasSlices = contents.slices() > 1 || fields.isEmpty();
        hasLines = everyLine || !fields.stream().allMatch(field -> field.type() instanceof Scalar.Text);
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
        out = Uncheck.get(() -> Files.newOutputStream(path));
    }

    /** The name of the column of a field. */
    public static String column(int field) {
        return "field" + field;
    }

    /** Each row must then be given every field, in order. */
    public final void startRow(int slice) {
        column = 0;
        needsLine = everyLine;
        if (hasSlices) {
            writeNumber(0, slice);
        }
    }

    /** A value, as the bytes that a file of this format has between a field's quotes. */
    public final void field(byte[] utf8, int from, int to) {
        PlainSpelling spelling = spellings[column];
        boolean plain = spelling != null && spelling.matches(utf8, from, to);
        if (!plain) {
            typed[column] = false;
            needsLine |= checked[column];
        }
        writeField(position(column++), utf8, from, to, plain);
    }

    public final void field(@Nullable String text) {
        if (text == null) {
            writeNull(position(column++));
        } else {
            byte[] bytes = encode(text);
            field(bytes, 0, bytes.length);
        }
    }

    public final void endRow(long line) {
        if (needsLine) {
            writeNumber(position(column), line);
        } else if (hasLines) {
            writeNull(position(column));
        }
        writeEnd();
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
        if (hasSlices) {
            types.put("slice", "INTEGER");
        }
        for (int i = 0; i < fields.size(); i++) {
            types.put(column(i), typed[i] ? fields.get(i).type().sql() : "VARCHAR");
        }
        if (hasLines) {
            types.put("line", "BIGINT");
        }
        return "(SELECT *" + (hasSlices ? "" : ", 0 AS slice") + (hasLines ? "" : ", 0 AS line") + " FROM "
                + reader(Sql.literal(path.toString()), types, longestRow + LEAST_ROW_LIMIT) + ")";
    }

    @Override
    public final void close() {
        Uncheck.run(() -> out.close());
    }

    /** Writes the value at a position in the row, from 0. One that is {@code plain} needs no quoting. */
    protected abstract void writeField(int position, byte[] utf8, int from, int to, boolean plain);

    protected abstract void writeNull(int position);

    protected abstract void writeEnd();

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

    private int position(int field) {
        return hasSlices ? field + 1 : field;
    }

    private void writeNumber(int position, long number) {
        int start = digits.length;
        long rest = number;
        do {
            digits[--start] = (byte) ('0' + rest % 10);
            rest /= 10;
        } while (rest > 0);
        writeField(position, digits, start, digits.length, true);
    }

    /** Unchecked, so that it cannot pass for a fault of the file that is being read. */
    private void flush() {
        Uncheck.run(() -> out.write(buffer, 0, filled));
        flushed += filled;
        filled = 0;
    }
}
