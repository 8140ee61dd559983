package dev.croupier.files.values;

import dev.croupier.duckdb.Column;
import java.io.Serializable;

/** A column, or a member of a struct, that a file spells as text. */
public record Field(String name, ValueType type) implements Serializable {
    public Column column() {
        return new Column(name, type.sql());
    }
}
