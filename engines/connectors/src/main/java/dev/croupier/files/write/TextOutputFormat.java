package dev.croupier.files.write;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.lines.Compression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Each value as it is, then a line feed: CSV with nothing to quote with. */
record TextOutputFormat(@Nullable String nullValue, Compression compression) implements OutputFormat {
    /** The options of {@code COPY} for one column whose values are whole lines. */
    static String bareLines(Compression compression) {
        return "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', COMPRESSION " + Sql.literal(compression.name());
    }

    static TextOutputFormat of(WriteOptions options) {
        options.takeUtf8();
        return new TextOutputFormat(options.takeNullValue().orElse(null), options.takeCompression());
    }

    @Override
    public String extension() {
        return ".txt" + compression.extension();
    }

    @Override
    public String copyOptions(long bufferBytes) {
        return bareLines(compression);
    }

    @Override
    public List<Value> fields(List<Value> columns) {
        Column column = columns.get(0).column();
        if (!column.type().equals("VARCHAR") && !column.type().equals("JSON")) {
            throw JobFailure.invalidJob("text takes a VARCHAR column, and " + column.name() + " is " + column.type()
                    + ". Cast it, or write csv");
        }
        String refusal = "the column " + column.name()
                + " holds NULL, which text cannot tell from an empty line. Filter it out, or set options.nullValues";
        String forNull = nullValue == null ? "error(" + Sql.literal(refusal) + ")" : Sql.literal(nullValue);
        String line = "coalesce(CAST(" + columns.get(0).sql() + " AS VARCHAR), " + forNull + ")";
        String broken = Sql.literal("the column " + column.name() + " holds a line break, which would make two rows of"
                + " one. Replace it, or write csv or json. The value starts with: ");
        return List.of(new Value(
                column,
                "CASE WHEN contains(%1$s, chr(10)) OR contains(%1$s, chr(13)) THEN error(%2$s || to_json(left(%1$s, 80))) ELSE %1$s END"
                        .formatted(line, broken)));
    }
}
