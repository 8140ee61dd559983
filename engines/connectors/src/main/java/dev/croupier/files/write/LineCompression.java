package dev.croupier.files.write;

import dev.croupier.duckdb.Sql;
import java.util.List;
import java.util.Locale;

/** How a whole file of lines is compressed. */
enum LineCompression {
    NONE(""),
    GZIP(".gz"),
    ZSTD(".zst");

    private final String extension;

    LineCompression(String extension) {
        this.extension = extension;
    }

    static LineCompression of(WriteOptions options) {
        return valueOf(options.takeCompression(List.of("none", "gzip", "zstd")).toUpperCase(Locale.ROOT));
    }

    String extension() {
        return extension;
    }

    String copyOption() {
        return "COMPRESSION " + Sql.literal(name().toLowerCase(Locale.ROOT));
    }
}
