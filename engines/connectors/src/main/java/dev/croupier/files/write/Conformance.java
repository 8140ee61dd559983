package dev.croupier.files.write;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Nested;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.write.DataType.Field;
import dev.croupier.files.write.DataType.ListOf;
import dev.croupier.files.write.DataType.MapOf;
import dev.croupier.files.write.DataType.Scalar;
import dev.croupier.files.write.DataType.Struct;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives rows the columns of the table that they join, in its order and with its types, at any depth. What the rows lack
 * is NULL. A value that its new type would change fails the task.
 *
 * @param advice completes a refusal, given what is wrong and what to do to the rows
 * @param mergeSchema whether columns and fields that the table lacks are added, and not refused
 */
public record Conformance(String table, boolean mergeSchema, Advice advice) {
    /** What else a user can do depends on the kind of table. */
    public interface Advice {
        JobFailure refuse(String fault, String remedy, boolean isNewColumn);
    }

    private record Typed(String sql, DataType type) {}

    /** Takes the values of a step, and the table's columns. */
    public List<Value> apply(List<Value> values, List<Field> columns) {
        Map<String, Typed> given = new LinkedHashMap<>();
        values.forEach(value -> given.put(value.name(), new Typed(value.sql(), value.type())));
        List<Value> conformed = new ArrayList<>();
        fields(given, columns, "", 0)
                .forEach((name, typed) ->
                        conformed.add(new Value(new Column(name, typed.type().sql()), typed.sql())));
        return conformed;
    }

    private Map<String, Typed> fields(Map<String, Typed> given, List<Field> wanted, String prefix, int depth) {
        Map<String, String> unmatched = new LinkedHashMap<>();
        given.keySet().forEach(name -> unmatched.put(Sql.fold(name), name));
        Map<String, Typed> fields = new LinkedHashMap<>();
        for (Field field : wanted) {
            Typed value = given.get(unmatched.remove(Sql.fold(field.name())));
            fields.put(
                    field.name(),
                    value == null ? nulls(field.type()) : convert(value, field.type(), prefix + field.name(), depth));
        }
        if (!unmatched.isEmpty() && !mergeSchema) {
            throw advice.refuse(
                    table + " has no column " + Sql.list(unmatched.values(), name -> prefix + name) + ", only "
                            + Sql.list(wanted, field -> prefix + field.name()),
                    "Rename it or leave it out",
                    true);
        }
        unmatched.values().forEach(name -> fields.put(name, given.get(name)));
        return fields;
    }

    private Typed convert(Typed value, DataType to, String path, int depth) {
        DataType from = value.type();
        if (from.equals(to) || to.equals(Scalar.UNTYPED)) {
            return value;
        } else if (from.equals(Scalar.UNTYPED)) {
            return nulls(to);
        }
        String item = Schema.RESERVED_PREFIX + "item_" + depth;
        if (from instanceof ListOf list && to instanceof ListOf wanted) {
            Typed element = convert(new Typed(item, list.element()), wanted.element(), path + "[]", depth + 1);
            return new Typed(Nested.list(value.sql(), item, element.sql()), new ListOf(element.type()));
        } else if (from instanceof MapOf map && to instanceof MapOf wanted) {
            Typed key =
                    convert(new Typed(Nested.member(item, "key"), map.key()), wanted.key(), path + ".key", depth + 1);
            Typed entry = convert(
                    new Typed(Nested.member(item, "value"), map.value()), wanted.value(), path + ".value", depth + 1);
            return new Typed(
                    Nested.map(value.sql(), item, (part, old) -> (part == 0 ? key : entry).sql()),
                    new MapOf(key.type(), entry.type()));
        } else if (from instanceof Struct struct && to instanceof Struct wanted) {
            return struct(value.sql(), struct, wanted, path, depth);
        } else if (from instanceof Scalar scalar && to instanceof Scalar wanted && mayHold(wanted, scalar)) {
            return new Typed(exactly(value.sql(), scalar, wanted, path), to);
        }
        throw advice.refuse(clash(path, from, to), "Cast it", false);
    }

    private Typed struct(String sql, Struct from, Struct to, String path, int depth) {
        Map<String, Typed> given = new LinkedHashMap<>();
        from.fields()
                .forEach(field -> given.put(field.name(), new Typed(Nested.member(sql, field.name()), field.type())));
        Set<Map.Entry<String, Typed>> fields =
                fields(given, to.fields(), path + ".", depth).entrySet();
        Map<String, String> members = new LinkedHashMap<>();
        fields.forEach(field -> members.put(field.getKey(), field.getValue().sql()));
        return new Typed(
                Nested.struct(sql, List.copyOf(given.keySet()), members),
                new Struct(fields.stream()
                        .map(field -> new Field(field.getKey(), field.getValue().type()))
                        .toList()));
    }

    /** A value is unchanged if casting it back gives it again. */
    private String exactly(String sql, Scalar from, Scalar to, String path) {
        String cast = "TRY_CAST(" + sql + " AS " + to.sql() + ")";
        String message = Sql.literal(clash(path, from, to) + ", and its value ") + " || left(CAST(" + sql
                + " AS VARCHAR), 80) || "
                + Sql.literal(" would change. Round or cast it, or copy the table to a new folder with the wider type");
        return "CASE WHEN TRY_CAST(%s AS %s) IS NOT DISTINCT FROM %s THEN %s ELSE error(%s) END"
                .formatted(cast, from.sql(), sql, cast, message);
    }

    private String clash(String path, DataType from, DataType to) {
        return "the column " + path + " is " + from.sql() + ", but " + to.sql() + " in " + table;
    }

    /** Whether a value means the same in both types. A time with a zone and one without do not, nor true and 1. */
    private static boolean mayHold(Scalar to, Scalar from) {
        return from.equals(Scalar.TEXT) || to.equals(Scalar.TEXT) || kind(from).equals(kind(to));
    }

    private static String kind(Scalar type) {
        if (type.isNumber()) {
            return "number";
        }
        return type.sql()
                .replace("DATE", "TIMESTAMP")
                .replace(" WITH TIME ZONE", "TZ")
                .replaceFirst("_[MN]?S$", "");
    }

    private static Typed nulls(DataType type) {
        return new Typed("CAST(NULL AS " + type.sql() + ")", type);
    }
}
