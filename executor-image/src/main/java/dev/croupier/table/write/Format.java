package dev.croupier.table.write;

import dev.croupier.crd.FileFormat;
import dev.croupier.crd.FileOptions;
import dev.croupier.table.sql.Column;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A file format with its options, as DuckDB's {@code COPY} is told to write it. */
sealed interface Format extends Serializable permits ParquetFormat, CsvFormat, JsonFormat, TextFormat {
    /** Refuses an option that the format would ignore. */
    static Format of(FileFormat format, @Nullable FileOptions given) {
        WriteOptions options = new WriteOptions(format, given);
        Format checked = switch (format) {
            case PARQUET -> ParquetFormat.of(options);
            case CSV -> CsvFormat.of(options);
            case JSON -> JsonFormat.of(options);
            case TEXT -> TextFormat.of(options);
        };
        options.refuseUnused();
        return checked;
    }

    /** With its dot. */
    String extension();

    /** The options of {@code COPY}, which may hold {@code bufferBytes} of rows before it writes them. */
    String copyOptions(long bufferBytes);

    /** SQL for the column's value in a type that the format holds exactly. Refuses a column that has none. */
    String value(Column column);
}
