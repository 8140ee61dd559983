package dev.croupier.files.values;

import dev.croupier.duckdb.Sql;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A type, and the SQL that makes its values from text. DuckDB's own casts will not do: they round 2.6 to an integer and
 * drop the time from a date. A nested value is first parsed to its {@link #textShape}, and then converted leaf by leaf.
 */
public sealed interface ValueType extends Serializable
        permits Scalar, ValueType.ListOf, ValueType.ArrayOf, ValueType.MapOf, ValueType.StructOf {
    /** The type in SQL. */
    String sql();

    /** The same nesting, with VARCHAR at every leaf. */
    String textShape();

    /** The value of an expression of the text shape, with NULL wherever it does not fit. */
    String value(String text);

    /** Whether an expression of the text shape converts with nothing lost. Never NULL. */
    String fits(String text);

    /** Whether an expression of the text shape has a value that a look at all rows may make room for. Never NULL. */
    String outgrows(String text);

    /** The types of its values, at any depth. */
    Stream<Scalar> leaves();

    default Optional<PlainSpelling> plainSpelling() {
        return Optional.empty();
    }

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
        public String outgrows(String text) {
            return "coalesce(list_bool_or(list_transform(" + text + ", lambda item: " + element.outgrows("item")
                    + ")), false)";
        }

        @Override
        public Stream<Scalar> leaves() {
            return element.leaves();
        }
    }

    /** A list of a fixed length, which is only ever declared. */
    record ArrayOf(ListOf list, int length) implements ValueType {
        @Override
        public String sql() {
            return list.element().sql() + "[" + length + "]";
        }

        @Override
        public String textShape() {
            return list.textShape();
        }

        @Override
        public String value(String text) {
            return "TRY_CAST(" + list.value(text) + " AS " + sql() + ")";
        }

        @Override
        public String fits(String text) {
            return "(coalesce(len(" + text + ") = " + length + ", true) AND " + list.fits(text) + ")";
        }

        @Override
        public String outgrows(String text) {
            return "false";
        }

        @Override
        public Stream<Scalar> leaves() {
            return list.leaves();
        }
    }

    /** A map, which is only ever declared. */
    record MapOf(Scalar key, ValueType element) implements ValueType {
        @Override
        public String sql() {
            return "MAP(" + key.sql() + ", " + element.sql() + ")";
        }

        @Override
        public String textShape() {
            return "MAP(VARCHAR, " + element.textShape() + ")";
        }

        @Override
        public String value(String text) {
            return "CASE WHEN " + keysFit(text) + " THEN map(" + keys(text) + ", "
                    + new ListOf(element).value("map_values(" + text + ")") + ") END";
        }

        @Override
        public String fits(String text) {
            return "(coalesce(" + keysFit(text) + ", true) AND " + new ListOf(element).fits("map_values(" + text + ")")
                    + ")";
        }

        @Override
        public String outgrows(String text) {
            return "false";
        }

        @Override
        public Stream<Scalar> leaves() {
            return Stream.concat(Stream.of(key), element.leaves());
        }

        private String keys(String text) {
            return new ListOf(key).value("map_keys(" + text + ")");
        }

        /** Whether each key converts, and to another value than the rest. */
        private String keysFit(String text) {
            return "list_unique(" + keys(text) + ") = cardinality(" + text + ")";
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
        public String outgrows(String text) {
            return fields.stream()
                    .map(field -> field.type().outgrows(member(text, field)))
                    .collect(Collectors.joining(" OR ", "(", ")"));
        }

        @Override
        public Stream<Scalar> leaves() {
            return fields.stream().flatMap(field -> field.type().leaves());
        }

        private static String name(Field field) {
            return Sql.identifier(field.name());
        }

        private static String member(String text, Field field) {
            return "struct_extract(" + text + ", " + Sql.literal(field.name()) + ")";
        }
    }
}
