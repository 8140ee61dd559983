package dev.croupier.table.write;

import dev.croupier.crd.FileFormat;
import dev.croupier.failure.JobFailure;
import dev.croupier.table.sql.Column;
import dev.croupier.table.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Values are spelled here, not by {@code COPY}, whose timestamp format passes over some timestamp types. */
record CsvFormat(
        String dialect,
        LineCompression compression,
        @Nullable String decimalSeparator,
        @Nullable String dateFormat,
        @Nullable String timestampFormat)
        implements Format {

    static CsvFormat of(WriteOptions options) {
        options.takeUtf8();
        String delimiter = options.take("delimiter").orElse(",");
        String quote = options.take("quote").orElse("\"");
        String escape = options.take("escape").orElse(quote);
        String nullValue = options.takeNullValue().orElse("");
        if (delimiter.isEmpty() || quote.isEmpty() || escape.isEmpty()) {
            throw JobFailure.invalidJob("with an empty delimiter, quote or escape, fields could not be told apart."
                    + " To write lines as they are, use format: text");
        }
        if ((delimiter + quote + escape + nullValue).chars().anyMatch(c -> c == '\n' || c == '\r' || c == 0)) {
            throw JobFailure.invalidJob("delimiter, quote, escape and nullValues may not hold a line break or NUL");
        }
        String dialect = "HEADER %s, DELIMITER %s, QUOTE %s, ESCAPE %s, NULL %s"
                .formatted(
                        options.take("header").orElse("true"),
                        Sql.literal(delimiter),
                        Sql.literal(quote),
                        Sql.literal(escape),
                        Sql.literal(nullValue));
        String decimalSeparator = options.take("decimalSeparator").orElse(null);
        if (decimalSeparator != null && !decimalSeparator.matches("[.,]")) {
            throw JobFailure.invalidJob("options.decimalSeparator is '.' or ',', not '" + decimalSeparator + "'");
        }
        return new CsvFormat(
                dialect,
                LineCompression.of(options),
                decimalSeparator,
                options.take("dateFormat").orElse(null),
                options.take("timestampFormat").orElse(null));
    }

    @Override
    public String extension() {
        return ".csv" + compression.extension();
    }

    @Override
    public String copyOptions(long bufferBytes) {
        return "FORMAT csv, " + dialect + ", " + compression.copyOption();
    }

    @Override
    public String value(Column column) {
        Types.refuseUnion(column, FileFormat.CSV);
        String type = column.type();
        if (decimalSeparator != null && type.matches("FLOAT|DOUBLE|DECIMAL\\(.*\\)")) {
            return "replace(CAST(" + column.identifier() + " AS VARCHAR), '.', " + Sql.literal(decimalSeparator) + ")";
        }
        String format = type.equals("DATE") ? dateFormat : type.matches("TIMESTAMP[\\w ]*") ? timestampFormat : null;
        return format == null
                ? column.identifier()
                : "strftime(" + column.identifier() + ", " + Sql.literal(format) + ")";
    }
}
