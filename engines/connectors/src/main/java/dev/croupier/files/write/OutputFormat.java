package dev.croupier.files.write;

import dev.croupier.files.Format;
import dev.croupier.files.FormatOptions;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A file format with its options, as DuckDB's {@code COPY} is told to write it. */
public sealed interface OutputFormat extends Serializable
        permits ParquetOutputFormat, TableOutputFormat, CsvOutputFormat, JsonOutputFormat, TextOutputFormat {
    /** Refuses an option that the format would ignore. */
    static OutputFormat of(Format format, FormatOptions given) {
        WriteOptions options = new WriteOptions(format, given);
        OutputFormat checked = switch (format) {
            case PARQUET -> ParquetOutputFormat.of(options);
            case CSV -> CsvOutputFormat.of(options);
            case JSON -> JsonOutputFormat.of(options);
            case TEXT -> TextOutputFormat.of(options);
        };
        options.refuseUnused();
        return checked;
    }

    /** With its dot. */
    String extension();

    /** The options of {@code COPY}, which may hold {@code bufferBytes} of rows before it writes them. */
    String copyOptions(long bufferBytes);

    /** What {@code COPY} is given for these columns, in types that the format holds exactly. Refuses one that has none. */
    List<Value> fields(List<Value> columns);

    /** The options, by name, in which all files of a table must agree for one reader to read them. */
    default Map<String, String> spelling() {
        return Map.of();
    }

    /** False if columns go by their position. */
    default boolean namesItsColumns() {
        return true;
    }

    /** Puts the last touch to a file that {@code COPY} has written. */
    default void finish(Path file) throws IOException {}
}
