package dev.croupier.sql.task;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How rows cross a shuffle: as Parquet files that hold only the columns that are needed later. The reader sees the whole
 * schema again, with the planned types, and NULL in the columns that stayed behind; so no step's SQL has to be rewritten
 * when a column is pruned.
 */
public record SegmentFormat(Schema schema, Schema carried) implements Serializable {
    /** What DESCRIBE calls an exported state. It is no type that one can cast to, and travels as the struct it is. */
    private static final String AGGREGATE_STATE = "AGGREGATE_STATE";

    /** Types that Parquet would round or cut, at any depth, but not a quoted name or an enum's value. */
    private static final Pattern LOSSY_TYPE =
            Pattern.compile("(\"[^\"]*+\"|'[^']*+')|\\b(?:U?HUGEINT|INTERVAL|TIME WITH TIME ZONE)(?=[\\[,)]|$)");

    private static final Pattern NARROW_TYPE = Pattern.compile(
            "BOOLEAN|U?(TINYINT|SMALLINT|INTEGER|BIGINT)|FLOAT|DOUBLE|DATE|TIME.*|DECIMAL\\((\\d|1[0-8]),.*");

    /**
     * A segment is read once, so it is written for speed. Version 2 packs integers as deltas, which costs much less than
     * finding out that they overflow a large dictionary, and leaves LZ4 little to do.
     */
    static final String COPY_OPTIONS = "FORMAT parquet, PARQUET_VERSION v2, COMPRESSION lz4,"
            + " DICTIONARY_SIZE_LIMIT 256, WRITE_BLOOM_FILTER false, GEOPARQUET_VERSION 'none'";

    /** Roughly what so many rows take in memory, if their segments take {@code storedBytes}. */
    public long decodedBytes(long storedBytes, long rows) {
        long row = carried.columns().stream()
                .mapToLong(column -> NARROW_TYPE.matcher(column.type()).matches() ? Long.BYTES : 2 * Long.BYTES)
                .sum();
        return Math.max(storedBytes + storedBytes / 2, rows * row);
    }

    /** The select list that turns rows of the schema into rows of a segment. */
    String encode() {
        List<String> items = new ArrayList<>();
        for (Column column : carried.columns()) {
            String carrier = carrier(column.type());
            String value = carrier.equals(column.type())
                    ? column.identifier()
                    : "CAST(" + column.identifier() + " AS " + carrier + ")";
            items.add(value + " AS c" + items.size());
        }
        return items.isEmpty() ? "true AS present" : String.join(", ", items);
    }

    /** The query that reads the given segments, in that order. */
    String read(List<Path> segments) {
        Map<String, String> stored = new HashMap<>();
        if (!segments.isEmpty()) {
            carried.columns().forEach(column -> stored.put(column.name(), "c" + stored.size()));
        }
        String items = Sql.list(schema.columns(), column -> decode(column, stored.getOrDefault(column.name(), "NULL")));
        return "SELECT " + items
                + (segments.isEmpty()
                        ? " WHERE false"
                        : " FROM read_parquet([" + Sql.list(segments, file -> Sql.literal(file.toString()))
                                + "], hive_partitioning = false)");
    }

    private static String decode(Column column, String stored) {
        return column.type().equals(AGGREGATE_STATE) ? stored + " AS " + column.identifier() : column.from(stored);
    }

    private static String carrier(String type) {
        return LOSSY_TYPE
                .matcher(type)
                .replaceAll(match -> match.group(1) == null ? "VARCHAR" : Matcher.quoteReplacement(match.group(1)));
    }
}
