package dev.croupier.table.write;

import dev.croupier.table.sql.Column;
import dev.croupier.table.sql.Sql;

/** JSON Lines, which holds integers and decimals of any width exactly. */
record JsonFormat(String timeFormats, LineCompression compression) implements Format {
    static JsonFormat of(WriteOptions options) {
        options.takeUtf8();
        return new JsonFormat(
                copyOption(options, "dateFormat") + copyOption(options, "timestampFormat"),
                LineCompression.of(options));
    }

    @Override
    public String extension() {
        return ".json" + compression.extension();
    }

    @Override
    public String copyOptions(long bufferBytes) {
        return "FORMAT json, " + timeFormats + compression.copyOption();
    }

    @Override
    public String value(Column column) {
        return column.identifier();
    }

    private static String copyOption(WriteOptions options, String name) {
        return options.take(name)
                .map(format -> name + " " + Sql.literal(format) + ", ")
                .orElse("");
    }
}
