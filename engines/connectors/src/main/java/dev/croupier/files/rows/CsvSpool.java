package dev.croupier.files.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.duckdb.Sql;
import dev.croupier.lines.ByteSearch;
import java.nio.file.Path;
import java.util.Map;

/** For {@code read_csv}. Its delimiter and quote are control characters, so that hardly any field needs quotes. */
public final class CsvSpool extends Spool {
    private static final int DELIMITER = 0x1F;
    private static final int QUOTE = 0x1E;

    public CsvSpool(Path path, Contents contents) {
        super(path, contents);
        // The reader would drop a byte-order mark from a value that starts the file.
        put('-');
        put('\n');
    }

    @Override
    protected void writeField(int position, byte[] utf8, int from, int to, boolean plain) {
        separate(position);
        if (plain || (from < to && ByteSearch.controlOr(utf8, from, to, QUOTE, QUOTE) == to)) {
            put(utf8, from, to);
        } else {
            put(QUOTE);
            for (int i = from; i < to; i++) {
                if (utf8[i] == QUOTE) {
                    put(QUOTE);
                }
                put(utf8[i]);
            }
            put(QUOTE);
        }
    }

    @Override
    protected void writeNull(int position) {
        separate(position);
    }

    @Override
    protected void writeEnd() {
        put('\n');
    }

    @Override
    protected byte[] encode(String text) {
        return text.getBytes(UTF_8);
    }

    @Override
    protected String reader(String file, Map<String, String> types, long rowLimit) {
        return """
        read_csv(%1$s, columns = {%2$s}, auto_detect = false, skip = 1, header = false, delim = chr(%3$s), quote = chr(%4$s),
        escape = chr(%4$s), new_line = '\\n', allow_quoted_nulls = false, max_line_size = %5$s, buffer_size = %5$s,
        parallel = false, compression = 'none', hive_partitioning = false)""".formatted(
                        file,
                        Sql.list(types.entrySet(), type -> type.getKey() + ": '" + type.getValue() + "'"),
                        DELIMITER,
                        QUOTE,
                        rowLimit);
    }

    private void separate(int position) {
        if (position > 0) {
            put(DELIMITER);
        }
    }
}
