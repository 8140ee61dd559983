package dev.croupier.table.write;

import dev.croupier.failure.JobFailure;
import dev.croupier.table.sql.Column;
import dev.croupier.table.sql.Sql;
import org.jspecify.annotations.Nullable;

/** Each value as it is, then a line feed: CSV with nothing to quote with. */
record TextFormat(@Nullable String nullValue, LineCompression compression) implements Format {
    static TextFormat of(WriteOptions options) {
        options.takeUtf8();
        return new TextFormat(options.takeNullValue().orElse(null), LineCompression.of(options));
    }

    @Override
    public String extension() {
        return ".txt" + compression.extension();
    }

    @Override
    public String copyOptions(long bufferBytes) {
        return "FORMAT csv, HEADER false, QUOTE '', ESCAPE '', " + compression.copyOption();
    }

    @Override
    public String value(Column column) {
        if (!column.type().equals("VARCHAR") && !column.type().equals("JSON")) {
            throw JobFailure.invalidJob("text takes a VARCHAR column, and " + column.name() + " is " + column.type()
                    + ". Cast it, or write csv");
        }
        String refusal = "the column " + column.name()
                + " holds NULL, which text cannot tell from an empty line. Filter it out, or set options.nullValues";
        String forNull = nullValue == null ? "error(" + Sql.literal(refusal) + ")" : Sql.literal(nullValue);
        return "coalesce(CAST(" + column.identifier() + " AS VARCHAR), " + forNull + ")";
    }
}
