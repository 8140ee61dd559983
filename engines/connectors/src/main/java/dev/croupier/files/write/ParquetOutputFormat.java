package dev.croupier.files.write;

import dev.croupier.duckdb.Sql;
import dev.croupier.files.Format;
import java.util.List;
import java.util.Map;

record ParquetOutputFormat(String codec) implements OutputFormat {
    /** Left alone, DuckDB would round these, or store them in a way that Spark refuses. */
    private static final List<Map.Entry<String, String>> REPLACEMENTS = List.of(
            Map.entry("HUGEINT", "DECIMAL(38,0)"),
            Map.entry("UHUGEINT", "DECIMAL(38,0)"),
            Map.entry("INTERVAL", "VARCHAR"),
            Map.entry("TIME WITH TIME ZONE", "VARCHAR"),
            Map.entry("UUID", "VARCHAR"));

    static ParquetOutputFormat of(WriteOptions options) {
        String compression = options.takeCompression(List.of("snappy", "zstd", "gzip", "lz4", "none"));
        return new ParquetOutputFormat(compression.equals("none") ? "uncompressed" : compression);
    }

    @Override
    public String extension() {
        return ".parquet";
    }

    @Override
    public String copyOptions(long bufferBytes) {
        // GeoParquet's notes alone leave out a geometry with M values, so it gets Parquet's own type too.
        return "FORMAT parquet, GEOPARQUET_VERSION 'both', COMPRESSION " + Sql.literal(codec)
                + ", ROW_GROUP_SIZE_BYTES " + bufferBytes;
    }

    @Override
    public List<Value> fields(List<Value> columns) {
        columns.forEach(column -> Types.refuseUnion(column, Format.PARQUET));
        return columns.stream()
                .map(column -> Types.replace(column, REPLACEMENTS))
                .toList();
    }
}
