package dev.croupier.files.write;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import dev.croupier.lines.Compression;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Values are spelled here, not by {@code COPY}, whose timestamp format passes over some timestamp types. */
record CsvOutputFormat(
        boolean header,
        String delimiter,
        String quote,
        String escape,
        String nullValue,
        String decimalSeparator,
        TimeFormats times,
        Compression compression,
        @Nullable Spreadsheet spreadsheet)
        implements OutputFormat {

    static CsvOutputFormat of(WriteOptions options) {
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
        String decimalSeparator = options.take("decimalSeparator").orElse(".");
        if (!decimalSeparator.matches("[.,]")) {
            throw JobFailure.invalidJob("options.decimalSeparator is '.' or ',', not '" + decimalSeparator + "'");
        }
        Compression compression = options.takeCompression();
        Spreadsheet spreadsheet = options.takeSwitch("spreadsheet", false) ? new Spreadsheet(delimiter) : null;
        if (spreadsheet != null
                && !(delimiter.matches("[,;\t|]")
                        && (quote + escape).equals("\"\"")
                        && compression == Compression.NONE)) {
            throw JobFailure.invalidJob("a spreadsheet opens plain files with , ; | or a tab between the fields. With"
                    + " options.spreadsheet, set no other delimiter, and no quote, escape or compression");
        }
        return new CsvOutputFormat(
                options.takeSwitch("header", true),
                delimiter,
                quote,
                escape,
                spreadsheet == null ? nullValue : spreadsheet.cell(nullValue),
                decimalSeparator,
                TimeFormats.of(options),
                compression,
                spreadsheet);
    }

    @Override
    public String extension() {
        return ".csv" + compression.extension();
    }

    @Override
    public String copyOptions(long bufferBytes) {
        return "FORMAT csv, HEADER %s, DELIMITER %s, QUOTE %s, ESCAPE %s, NULL %s, COMPRESSION %s"
                .formatted(
                        header,
                        Sql.literal(delimiter),
                        Sql.literal(quote),
                        Sql.literal(escape),
                        Sql.literal(nullValue),
                        Sql.literal(compression.name()));
    }

    @Override
    public Map<String, String> spelling() {
        Map<String, String> spelling = new TreeMap<>(times.spelling());
        spelling.putAll(Map.of(
                "spreadsheet", String.valueOf(spreadsheet != null),
                "header", String.valueOf(header),
                "delimiter", delimiter,
                "quote", quote,
                "escape", escape,
                "nullValues", nullValue,
                "decimalSeparator", decimalSeparator));
        return spelling;
    }

    @Override
    public boolean namesItsColumns() {
        return header;
    }

    @Override
    public List<Value> fields(List<Value> columns) {
        return columns.stream()
                .map(column -> spreadsheet == null
                        ? new Value(column.column(), spelt(column))
                        : new Value(
                                new Column(spreadsheet.cell(column.name()), "VARCHAR"),
                                spreadsheet.cell(spelt(column), column.type())))
                .toList();
    }

    @Override
    public void finish(Path file) throws IOException {
        if (spreadsheet != null) {
            Spreadsheet.markAsUtf8(file);
        }
    }

    private String spelt(Value column) {
        Types.refuseUnion(column, Format.CSV);
        DataType type = column.type();
        if (decimalSeparator.equals(",") && type instanceof DataType.Scalar scalar && scalar.isNumber()) {
            return "replace(CAST(" + column.sql() + " AS VARCHAR), '.', ',')";
        }
        return times.format(type)
                .map(format -> "strftime(" + column.sql() + ", " + Sql.literal(format) + ")")
                .orElse(column.sql());
    }
}
