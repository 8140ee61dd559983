package dev.croupier.table.read.values;

import dev.croupier.table.sql.Column;
import java.io.Serializable;

/** A column, or a member of a struct, that a file spells as text. */
public record Field(String name, ValueType type) implements Serializable {
    public Column column() {
        return new Column(name, type.sql());
    }
}
