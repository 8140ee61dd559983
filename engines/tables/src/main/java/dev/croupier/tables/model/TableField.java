package dev.croupier.tables.model;

import dev.croupier.duckdb.Column;
import dev.croupier.files.parquet.SchemaField.Kind;
import dev.croupier.files.write.DataType;
import java.io.Serializable;
import java.util.List;

/**
 * A column of a table, or a part of one.
 *
 * @param scalar the type of a leaf, as DuckDB spells it
 * @param children the fields of a struct, the element of a list, or the key and the value of a map
 * @param absent the SQL of its value in a file that lacks it
 */
public record TableField(
        String name,
        Kind kind,
        String scalar,
        List<TableField> children,
        Stored stored,
        boolean required,
        String absent)
        implements Serializable {

    /**
     * What files call a field.
     *
     * @param id its field id, or {@link #NO_ID}
     * @param name the name that it is written under
     * @param aliases the names by which it is found if not by its id
     */
    public record Stored(int id, String name, List<String> aliases) implements Serializable {
        public static final int NO_ID = -1;

        public Stored(int id, String name) {
            this(id, name, List.of(name));
        }
    }

    public static TableField leaf(String name, String scalar, Stored stored) {
        return new TableField(name, Kind.LEAF, scalar, List.of(), stored, false, "NULL");
    }

    public DataType type() {
        return switch (kind) {
            case LEAF, VARIANT -> new DataType.Scalar(scalar);
            case STRUCT ->
                new DataType.Struct(children.stream().map(TableField::typed).toList());
            case LIST -> new DataType.ListOf(children.get(0).type());
            case MAP ->
                new DataType.MapOf(children.get(0).type(), children.get(1).type());
        };
    }

    public DataType.Field typed() {
        return new DataType.Field(name, type());
    }

    public Column column() {
        return new Column(name, type().sql());
    }

    /** Whether its values are counts: integers, days since 1970, or microseconds since then. */
    public boolean isCounted() {
        return scalar.matches("(TINY|SMALL|BIG)INT|INTEGER|DATE") || isTimestamp();
    }

    public boolean isTimestamp() {
        return scalar.equals("TIMESTAMP") || scalar.equals("TIMESTAMP WITH TIME ZONE");
    }

    /** The SQL of the count that a value of such a field is. */
    public String count(String value) {
        return scalar.equals("DATE")
                ? "(" + value + " - DATE '1970-01-01')"
                : isTimestamp() ? "epoch_us(" + value + ")" : value;
    }
}
