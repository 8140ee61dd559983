package dev.croupier.files.json;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.croupier.files.rows.Spool;
import java.nio.file.Path;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * For {@code read_json}, which undoes the escapes. Every value is a string, since DuckDB would take a number through a
 * DOUBLE and lose digits. A column's key is its position.
 */
final class JsonSpool extends Spool {

    private static final byte[] NULL = "null".getBytes(US_ASCII);

    /** What comes before the value at each position. */
    private final byte[][] keys;

    JsonSpool(Path path, Contents contents) {
        super(path, contents);
        keys = IntStream.range(0, contents.fields().size() + 2)
                .mapToObj(key -> ((key == 0 ? "{" : ",") + '"' + key + "\":").getBytes(US_ASCII))
                .toArray(byte[][]::new);
    }

    @Override
    protected void writeField(int position, byte[] utf8, int from, int to, boolean plain) {
        put(keys[position], 0, keys[position].length);
        put('"');
        put(utf8, from, to);
        put('"');
    }

    @Override
    protected void writeNull(int position) {
        if (position == 0) {
            put(keys[0], 0, keys[0].length);
            put(NULL, 0, NULL.length);
        }
    }

    @Override
    protected void writeEnd() {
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
