package dev.croupier.table.sql;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** The columns of a relation, in order. */
public record Schema(List<Column> columns) implements Serializable {
    public Schema {
        columns = List.copyOf(columns);
    }

    /** The column of this name, in any letter case. */
    public Optional<Column> find(String name) {
        String folded = Sql.fold(name);
        return columns.stream()
                .filter(column -> Sql.fold(column.name()).equals(folded))
                .findFirst();
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    /** A query with these columns and no rows. */
    public String emptyQuery() {
        return "SELECT " + Sql.list(columns, column -> column.from("NULL")) + " WHERE false";
    }
}
