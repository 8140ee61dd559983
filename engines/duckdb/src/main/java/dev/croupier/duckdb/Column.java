package dev.croupier.duckdb;

import java.io.Serializable;

/** A column's name, and its type as DuckDB spells it. */
public record Column(String name, String type) implements Serializable {
    public String identifier() {
        return Sql.identifier(name);
    }

    /** A select item that gives {@code expression} this column's name and type. */
    public String from(String expression) {
        return "CAST(" + expression + " AS " + type + ") AS " + identifier();
    }
}
