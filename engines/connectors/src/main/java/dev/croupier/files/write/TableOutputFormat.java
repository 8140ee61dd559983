package dev.croupier.files.write;

import java.util.List;

/**
 * The Parquet of an Iceberg or Delta table, whose columns have the types that it prescribes.
 *
 * @param fieldIds as {@code COPY} takes them, or empty for none
 */
public record TableOutputFormat(OutputFormat parquet, String fieldIds) implements OutputFormat {
    @Override
    public String extension() {
        return parquet.extension();
    }

    @Override
    public String copyOptions(long bufferBytes) {
        return parquet.copyOptions(bufferBytes) + (fieldIds.isEmpty() ? "" : ", FIELD_IDS " + fieldIds);
    }

    @Override
    public List<Value> fields(List<Value> columns) {
        return columns;
    }
}
