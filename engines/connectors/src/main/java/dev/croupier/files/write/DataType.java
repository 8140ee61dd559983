package dev.croupier.files.write;

import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import java.util.List;
import java.util.stream.Stream;

/** A column's type as a tree. It draws no line that a file would not: an array is a list, and an ENUM is text. */
public sealed interface DataType {
    /** As DuckDB reads it. */
    String sql();

    /** The types directly inside it. */
    List<DataType> parts();

    /** Itself, and all types inside it at any depth. */
    default Stream<DataType> all() {
        return Stream.concat(Stream.of(this), parts().stream().flatMap(DataType::all));
    }

    record Scalar(String sql) implements DataType {
        static final Scalar TEXT = new Scalar("VARCHAR");

        /** The type of a column in which no value has been seen. */
        static final Scalar UNTYPED = new Scalar("\"NULL\"");

        @Override
        public List<DataType> parts() {
            return List.of();
        }

        boolean isFloating() {
            return sql.equals("FLOAT") || sql.equals("DOUBLE");
        }

        boolean isNumber() {
            return isFloating() || sql.matches("U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM|DECIMAL.*");
        }
    }

    record ListOf(DataType element) implements DataType {
        @Override
        public String sql() {
            return element.sql() + "[]";
        }

        @Override
        public List<DataType> parts() {
            return List.of(element);
        }
    }

    record MapOf(DataType key, DataType value) implements DataType {
        @Override
        public String sql() {
            return "MAP(" + key.sql() + ", " + value.sql() + ")";
        }

        @Override
        public List<DataType> parts() {
            return List.of(key, value);
        }
    }

    record Tuple(List<DataType> parts) implements DataType {
        @Override
        public String sql() {
            return "TUPLE(" + Sql.list(parts, DataType::sql) + ")";
        }
    }

    record Field(String name, DataType type) {
        public String sql() {
            return Sql.identifier(name) + " " + type.sql();
        }
    }

    record Struct(List<Field> fields) implements DataType {
        @Override
        public String sql() {
            return "STRUCT(" + Sql.list(fields, Field::sql) + ")";
        }

        @Override
        public List<DataType> parts() {
            return fields.stream().map(Field::type).toList();
        }
    }

    record Union(List<Field> members) implements DataType {
        @Override
        public String sql() {
            return "UNION(" + Sql.list(members, Field::sql) + ")";
        }

        @Override
        public List<DataType> parts() {
            return members.stream().map(Field::type).toList();
        }
    }

    /**
     * Takes a type as {@code DESCRIBE} spells it.
     *
     * @throws IllegalArgumentException for any other text, so that what comes from a stored record is safe in SQL
     */
    static DataType of(String text) {
        return TypeSpelling.parse(text);
    }

    static List<Field> fieldsOf(Schema schema) {
        return schema.columns().stream()
                .map(column -> new Field(column.name(), of(column.type())))
                .toList();
    }
}
