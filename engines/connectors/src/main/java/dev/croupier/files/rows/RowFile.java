package dev.croupier.files.rows;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.files.parquet.Footer;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scratch file through which rows of text reach DuckDB. It is the plainest Parquet, in which a field is its length
 * and its bytes: nothing is escaped here or parsed there, and DuckDB can neither refuse nor drop a row. A row has the
 * columns {@code slice} and {@code line}, then its fields.
 */
public final class RowFile implements Closeable {
    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

    /** A row group should stay in the processor's cache, but one of many columns must be worth its metadata. */
    private static final int SMALLEST_GROUP = 1 << 20;

    private static final int LARGEST_GROUP = 16 << 20;
    private static final int GROUP_BYTES_FOR_A_COLUMN = 128 << 10;

    /** The JDK copies each write through a direct buffer of the same size, which it keeps. */
    private static final int LONGEST_WRITE = 128 << 10;

    private static final int FIRST_FIELD = 2;

    private final Path path;
    private final OutputStream stream;
    private final ColumnPage[] columns;
    private final int groupLimit;
    private final List<byte[]> groups = new ArrayList<>();
    private final byte[][] chunks;
    private long position;
    private long rows;
    private long groupRows;
    private long groupBytes;
    private int column;

    /** Each row must be given one field for each name. */
    public RowFile(Path path, List<String> fieldNames) throws IOException {
        this.path = path;
        List<ColumnPage> all = new ArrayList<>(List.of(ColumnPage.ofNumbers("slice"), ColumnPage.ofNumbers("line")));
        fieldNames.forEach(name -> all.add(ColumnPage.ofText(name)));
        columns = all.toArray(ColumnPage[]::new);
        chunks = new byte[columns.length][];
        groupLimit = (int)
                Math.min(LARGEST_GROUP, Math.max(SMALLEST_GROUP, (long) columns.length * GROUP_BYTES_FOR_A_COLUMN));
        stream = new BufferedOutputStream(Files.newOutputStream(path));
        write(MAGIC, 0, MAGIC.length);
    }

    public void startRow(int slice, long line) {
        columns[0].add(slice);
        columns[1].add(line);
        groupBytes += 2 * Long.BYTES;
        column = FIRST_FIELD;
    }

    public void field(byte[] utf8, int from, int to) throws IOException {
        groupBytes += Integer.BYTES + to - from;
        if (groupBytes < groupLimit) {
            columns[column].add(utf8, from, to);
        } else {
            // This row is the last of its group, so a field of any length can go straight to the file.
            chunks[column] = columns[column].writeEndingWith(this::write, utf8, from, to);
        }
        column++;
    }

    public void field(@Nullable String text) throws IOException {
        if (text == null) {
            columns[column++].addNull();
        } else {
            byte[] utf8 = text.getBytes(UTF_8);
            field(utf8, 0, utf8.length);
        }
    }

    public void endRow() throws IOException {
        groupRows++;
        if (groupBytes >= groupLimit) {
            endGroup();
        }
    }

    /** Completes the file, and returns the table function that reads it. */
    public String finish() throws IOException {
        if (groupRows > 0) {
            endGroup();
        }
        List<byte[]> schema = new ArrayList<>();
        schema.add(new Thrift().string(4, "row").i32(5, columns.length).end());
        for (ColumnPage page : columns) {
            schema.add(page.schema());
        }
        byte[] footer = new Thrift()
                .i32(1, 1)
                .structs(2, schema)
                .i64(3, rows)
                .structs(4, groups)
                .end();
        write(footer, 0, footer.length);
        stream.write(ByteBuffer.allocate(Integer.BYTES)
                .order(LITTLE_ENDIAN)
                .putInt(footer.length)
                .array());
        stream.write(MAGIC);
        stream.flush();
        return Footer.table(path);
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }

    private void endGroup() throws IOException {
        for (int i = 0; i < columns.length; i++) {
            if (!columns[i].isEmpty()) {
                chunks[i] = columns[i].write(this::write);
            }
        }
        groups.add(new Thrift()
                .structs(1, List.of(chunks))
                .i64(2, groupBytes)
                .i64(3, groupRows)
                .end());
        rows += groupRows;
        groupRows = 0;
        groupBytes = 0;
    }

    private long write(byte[] bytes, int from, int to) throws IOException {
        long start = position;
        for (int at = from; at < to; at += LONGEST_WRITE) {
            stream.write(bytes, at, Math.min(LONGEST_WRITE, to - at));
        }
        position += to - from;
        return start;
    }
}
