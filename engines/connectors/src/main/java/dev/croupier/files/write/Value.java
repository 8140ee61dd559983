package dev.croupier.files.write;

import dev.croupier.duckdb.Column;
import java.io.Serializable;

/** A column as it is written, and the SQL that gives it from a step's rows. */
public record Value(Column column, String sql) implements Serializable {
    public static Value of(Column column) {
        return new Value(column, column.identifier());
    }

    public String name() {
        return column.name();
    }

    public DataType type() {
        return DataType.of(column.type());
    }
}
