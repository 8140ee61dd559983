package dev.croupier.files.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.croupier.files.rows.Spool;
import dev.croupier.files.values.Field;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * For {@code read_json}, which undoes the escapes. Every value is a string, since DuckDB would take a number through a
 * DOUBLE and lose digits. A column's key is its position.
 */
final class JsonSpool extends Spool {
    private static final byte[] START = "{\"0\":".getBytes(US_ASCII);

    /** What comes before the value of each field, and last of the line. */
    private final byte[][] keys;

    JsonSpool(Path path, List<Field> fields) {
        super(path, fields);
        keys = IntStream.rangeClosed(1, fields.size() + 1)
                .mapToObj(key -> (",\"" + key + "\":\"").getBytes(US_ASCII))
                .toArray(byte[][]::new);
    }

    @Override
    protected void writeStart(int slice) {
        put(START, 0, START.length);
        putNumber(slice);
    }

    @Override
    protected void writeField(int field, byte[] utf8, int from, int to) {
        put(keys[field], 0, keys[field].length);
        put(utf8, from, to);
        put('"');
    }

    @Override
    protected void writeNull() {}

    @Override
    protected void writeEnd(long line) {
        if (line >= 0) {
            byte[] digits = Long.toString(line).getBytes(US_ASCII);
            writeField(keys.length - 1, digits, 0, digits.length);
        }
        put('}');
        put('\n');
    }

    /** A message may quote half of a surrogate pair, which only {@code getBytes} takes. */
    @Override
    protected byte[] encode(String text) {
        return new String(JsonStringEncoder.getInstance().quoteAsString(text)).getBytes(UTF_8);
    }

    @Override
    protected String reader(String file, Map<String, String> types, long rowLimit) {
        StringJoiner columns = new StringJoiner(", ");
        int key = 0;
        for (String type : types.values()) {
            columns.add("'" + key++ + "': '" + type + "'");
        }
        return """
        read_json(%s, columns = {%s}, format = 'newline_delimited', records = true, maximum_object_size = %s,
        compression = 'none', hive_partitioning = false) AS spool(%s)""".formatted(file, columns, rowLimit, String.join(", ", types.keySet()));
    }
}
