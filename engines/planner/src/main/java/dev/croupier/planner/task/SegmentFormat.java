package dev.croupier.planner.task;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How rows cross a shuffle: as Parquet files, from which each column gets its planned type back. */
public record SegmentFormat(Schema schema) implements Serializable {
    /** What DESCRIBE calls an exported state. It is no type that one can cast to, and travels as the struct it is. */
    public static final String AGGREGATE_STATE = "AGGREGATE_STATE";

    /** Types that Parquet would round or cut, at any depth, but not a quoted name or an enum's value. */
    private static final Pattern LOSSY_TYPE =
            Pattern.compile("(\"[^\"]*+\"|'[^']*+')|\\b(?:U?HUGEINT|INTERVAL|TIME WITH TIME ZONE)(?=[\\[,)]|$)");

    /**
     * A segment is read once, so it is written for speed. Version 2 packs integers as deltas, which costs much less than
     * finding out that they overflow a large dictionary, and leaves LZ4 little to do.
     */
    static final String COPY_OPTIONS = "FORMAT parquet, PARQUET_VERSION v2, COMPRESSION lz4,"
            + " DICTIONARY_SIZE_LIMIT 256, WRITE_BLOOM_FILTER false, GEOPARQUET_VERSION 'none'";

    /** The select list that turns rows of the schema into rows of a segment. */
    String encode() {
        return Sql.list(schema.columns(), column -> {
            String carrier = carrier(column.type());
            return carrier.equals(column.type())
                    ? column.identifier()
                    : new Column(column.name(), carrier).from(column.identifier());
        });
    }

    /** The query that reads the given segments, in that order. */
    String read(List<Path> segments) {
        return segments.isEmpty()
                ? "SELECT " + Sql.list(schema.columns(), column -> decode(column, "NULL")) + " WHERE false"
                : "SELECT " + Sql.list(schema.columns(), column -> decode(column, column.identifier()))
                        + " FROM read_parquet([" + Sql.list(segments, file -> Sql.literal(file.toString()))
                        + "], hive_partitioning = false)";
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
