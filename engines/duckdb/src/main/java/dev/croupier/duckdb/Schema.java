package dev.croupier.duckdb;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The columns of a relation, in order. */
public record Schema(List<Column> columns) implements Serializable {
    /** Starts the names of the columns and relations that the planner adds. No user's column may have it. */
    public static final String RESERVED_PREFIX = "__croupier_";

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

    /** Those of its columns that are named, in its own order. */
    public Schema only(Set<String> names) {
        return new Schema(
                columns.stream().filter(column -> names.contains(column.name())).toList());
    }

    /** A query with these columns and no rows. */
    public String emptyQuery() {
        return "SELECT " + Sql.list(columns, column -> column.from("NULL")) + " WHERE false";
    }
}
