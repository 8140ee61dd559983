package dev.croupier.tables.model;

import dev.croupier.duckdb.Nested;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.parquet.Footer;
import dev.croupier.files.parquet.SchemaField;
import dev.croupier.files.parquet.Values;
import dev.croupier.files.read.ParquetRows;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;

/** SQL for a table's columns over one of its files, which may be from before any number of changes to them. */
public final class StoredColumns {
    private final Footer footer;
    private final String path;
    private final boolean byId;

    public StoredColumns(Footer footer, String path, TableSchema.Matching matching) {
        this.footer = footer;
        this.path = path;
        byId = matching != TableSchema.Matching.NAME
                && footer.columns().stream().anyMatch(field -> field.id().isPresent());
        if (!byId && matching == TableSchema.Matching.ID) {
            throw JobFailure.badData(
                    path + " has no field ids, and its table does not say which column each of its names is."
                            + " For Iceberg, set the table's schema.name-mapping.default");
        }
    }

    /** Which of the file's columns it is. */
    public Optional<Integer> indexOf(TableField column) {
        return find(column, footer.columns()).map(footer.columns()::indexOf);
    }

    /** Over {@link Values#from}, and in the column's type. */
    public String read(TableField column, Values values) {
        String type = column.type().sql();
        UnaryOperator<String> refusal =
                complaint -> ParquetRows.misfit(path, Sql.literal("column '" + column.name() + "' " + complaint));
        String value = indexOf(column)
                .map(index -> convert(column, footer.columns().get(index), values.column(index, type, refusal), 0))
                .orElse(column.absent());
        return "CAST(" + value + " AS " + type + ")";
    }

    private Optional<SchemaField> find(TableField field, List<SchemaField> stored) {
        if (byId) {
            return stored.stream()
                    .filter(each ->
                            each.id().equals(OptionalInt.of(field.stored().id())))
                    .findFirst();
        }
        List<String> aliases = field.stored().aliases();
        return stored.stream()
                .filter(each -> aliases.contains(each.name()))
                .findFirst()
                .or(() -> stored.stream()
                        .filter(each -> aliases.stream().anyMatch(each.name()::equalsIgnoreCase))
                        .findFirst());
    }

    private String convert(TableField field, SchemaField stored, String value, int depth) {
        if (stored.kind() != field.kind()) {
            throw JobFailure.badData(path + ": '" + stored.name() + "' is a "
                    + stored.kind().name().toLowerCase(Locale.ROOT) + ", but "
                    + field.type().sql() + " in the table");
        }
        String item = "part" + depth;
        return switch (field.kind()) {
            case LEAF, VARIANT ->
                field.scalar().equals("VARCHAR") && stored.isBareBytes() ? "decode(" + value + ")" : value;
            case STRUCT -> struct(field, stored, value, depth);
            case LIST ->
                Nested.list(
                        value,
                        item,
                        convert(field.children().get(0), stored.children().get(0), item, depth + 1));
            case MAP ->
                Nested.map(
                        value,
                        item,
                        (part, sql) -> convert(
                                field.children().get(part), stored.children().get(part), sql, depth + 1));
        };
    }

    private String struct(TableField field, SchemaField stored, String value, int depth) {
        Map<String, String> members = new LinkedHashMap<>();
        for (TableField child : field.children()) {
            members.put(
                    child.name(),
                    find(child, stored.children())
                            .map(found -> convert(child, found, Nested.member(value, found.name()), depth))
                            .orElse(child.absent()));
        }
        return Nested.struct(
                value, stored.children().stream().map(SchemaField::name).toList(), members);
    }
}
