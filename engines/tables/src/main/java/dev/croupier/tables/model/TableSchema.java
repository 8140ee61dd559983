package dev.croupier.tables.model;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The columns of a table, and how they are found in its files. */
public record TableSchema(List<TableField> fields, Matching matching) implements Serializable {
    /** What tells which field of a file is which of the table. */
    public enum Matching {
        NAME,
        /** By name only in a file that has no ids. */
        ID_OR_NAME,
        ID
    }

    /** The column of this name, in any letter case. */
    public Optional<TableField> find(String name) {
        return fields.stream()
                .filter(field -> Sql.fold(field.name()).equals(Sql.fold(name)))
                .findFirst();
    }

    public TableSchema only(Set<String> names) {
        return new TableSchema(
                fields.stream().filter(field -> names.contains(field.name())).toList(), matching);
    }

    /** With the types in DuckDB's own spelling. */
    public Schema describe(Session session) {
        Schema given = new Schema(fields.stream().map(TableField::column).toList());
        List<Column> spelt = session.describe(given.emptyQuery()).columns();
        return new Schema(IntStream.range(0, fields.size())
                .mapToObj(i -> new Column(fields.get(i).name(), spelt.get(i).type()))
                .toList());
    }
}
