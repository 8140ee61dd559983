package dev.croupier.table.read.values;

import dev.croupier.table.sql.Sql;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A type, and the SQL that makes its values from text. DuckDB's own casts will not do: they round 2.6 to an integer and
 * drop the time from a date. A nested value is first parsed to its {@link #textShape}, and then converted leaf by leaf.
 */
public sealed interface ValueType extends Serializable
        permits Scalar, ValueType.ListOf, ValueType.MapOf, ValueType.StructOf {
    /** The type in SQL. */
    String sql();

    /** The same nesting, with VARCHAR at every leaf. */
    String textShape();

    /** The value of an expression of the text shape, with NULL wherever it does not fit. */
    String value(String text);

    /** Whether an expression of the text shape converts with nothing lost. Never NULL. */
    String fits(String text);

    /** Why the sample did not settle this type, and which option would. Such a column must not be used. */
    Optional<String> doubt();

    /** What to change so that a value that does not fit is accepted. */
    default String advice() {
        return "Give the column a type that holds it in columns";
    }

    /** A list. */
    record ListOf(ValueType element) implements ValueType {
        @Override
        public String sql() {
            return element.sql() + "[]";
        }

        @Override
        public String textShape() {
            return element.textShape() + "[]";
        }

        @Override
        public String value(String text) {
            return "list_transform(" + text + ", lambda item: " + element.value("item") + ")";
        }

        @Override
        public String fits(String text) {
            return "coalesce(list_bool_and(list_transform(" + text + ", lambda item: " + element.fits("item")
                    + ")), true)";
        }

        @Override
        public Optional<String> doubt() {
            return element.doubt();
        }
    }

    /** A map with text keys. */
    record MapOf(ValueType element) implements ValueType {
        @Override
        public String sql() {
            return "MAP(VARCHAR, " + element.sql() + ")";
        }

        @Override
        public String textShape() {
            return "MAP(VARCHAR, " + element.textShape() + ")";
        }

        @Override
        public String value(String text) {
            return "map(map_keys(" + text + "), " + new ListOf(element).value("map_values(" + text + ")") + ")";
        }

        @Override
        public String fits(String text) {
            return new ListOf(element).fits("map_values(" + text + ")");
        }

        @Override
        public Optional<String> doubt() {
            return element.doubt();
        }
    }

    /** A struct. */
    record StructOf(List<Field> fields) implements ValueType {
        @Override
        public String sql() {
            return "STRUCT("
                    + Sql.list(fields, field -> name(field) + " " + field.type().sql()) + ")";
        }

        @Override
        public String textShape() {
            return "STRUCT("
                    + Sql.list(fields, field -> name(field) + " " + field.type().textShape()) + ")";
        }

        @Override
        public String value(String text) {
            return "CASE WHEN " + text + " IS NOT NULL THEN struct_pack("
                    + Sql.list(
                            fields, field -> name(field) + " := " + field.type().value(member(text, field)))
                    + ") END";
        }

        @Override
        public String fits(String text) {
            return fields.stream()
                    .map(field -> field.type().fits(member(text, field)))
                    .collect(Collectors.joining(" AND ", "(", ")"));
        }

        @Override
        public Optional<String> doubt() {
            return fields.stream()
                    .flatMap(field -> field.type().doubt().stream())
                    .findFirst();
        }

        private static String name(Field field) {
            return Sql.identifier(field.name());
        }

        private static String member(String text, Field field) {
            return "struct_extract(" + text + ", " + Sql.literal(field.name()) + ")";
        }
    }
}
