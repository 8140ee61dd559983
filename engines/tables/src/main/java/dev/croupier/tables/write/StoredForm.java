package dev.croupier.tables.write;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Nested;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.files.write.Value;
import dev.croupier.tables.model.StorableTypes;
import dev.croupier.tables.model.TableField;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** SQL that makes a value of a table's column what its files are to hold. */
final class StoredForm {
    private StoredForm() {}

    /** Under the stored names at every depth. It fails on a NULL where the table allows none. */
    static Value of(TableField column, String value, String table) {
        return new Value(
                new Column(column.stored().name(), column.type().sql()),
                convert(column, value, column.name(), table, 0));
    }

    /** As {@code COPY} takes them, or empty if the columns have none. */
    static String fieldIds(List<TableField> columns) {
        String ids = ids(columns);
        return ids.isEmpty() ? "" : "{" + ids + "}";
    }

    private static String ids(List<TableField> fields) {
        return fields.stream()
                .flatMap(field -> {
                    List<String> parts = new ArrayList<>();
                    if (field.stored().id() != TableField.Stored.NO_ID) {
                        parts.add("'__duckdb_field_id': " + field.stored().id());
                    }
                    Optional.of(ids(field.children()))
                            .filter(inner -> !inner.isEmpty())
                            .ifPresent(parts::add);
                    return parts.isEmpty()
                            ? Stream.empty()
                            : Stream.of(Sql.literal(field.stored().name()) + ": {" + String.join(", ", parts) + "}");
                })
                .collect(Collectors.joining(", "));
    }

    private static String convert(TableField field, String value, String path, String table, int depth) {
        String item = Schema.RESERVED_PREFIX + "part_" + depth;
        BiFunction<Integer, String, String> child = (index, sql) -> convert(
                field.children().get(index),
                sql,
                path + "." + field.children().get(index).name(),
                table,
                depth + 1);
        String converted = switch (field.kind()) {
            case LEAF -> value;
            case VARIANT -> throw StorableTypes.refusal(field.scalar(), path);
            case LIST -> Nested.list(value, item, child.apply(0, item));
            case MAP -> Nested.map(value, item, child);
            case STRUCT -> {
                Map<String, String> members = new LinkedHashMap<>();
                for (TableField member : field.children()) {
                    members.put(
                            member.stored().name(), child.apply(members.size(), Nested.member(value, member.name())));
                }
                yield Nested.struct(
                        value, field.children().stream().map(TableField::name).toList(), members);
            }
        };
        return field.required()
                ? "CASE WHEN " + value + " IS NULL THEN error("
                        + Sql.literal(path + " is NULL in a row, which " + table + " does not allow") + ") ELSE "
                        + converted + " END"
                : converted;
    }
}
