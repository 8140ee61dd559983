package dev.croupier.tables.delta;

import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.parquet.SchemaField.Kind;
import dev.croupier.files.write.DataType;
import dev.croupier.tables.model.StorableTypes;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableSchema;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BasePrimitiveType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Delta's types as DuckDB's, and the other way for a new table. */
final class DeltaSchemas {
    /** By Delta's names. */
    private static final Map<String, String> SCALARS = Map.ofEntries(
            Map.entry("boolean", "BOOLEAN"),
            Map.entry("byte", "TINYINT"),
            Map.entry("short", "SMALLINT"),
            Map.entry("integer", "INTEGER"),
            Map.entry("long", "BIGINT"),
            Map.entry("float", "FLOAT"),
            Map.entry("double", "DOUBLE"),
            Map.entry("date", "DATE"),
            Map.entry("timestamp", "TIMESTAMP WITH TIME ZONE"),
            Map.entry("timestamp_ntz", "TIMESTAMP"),
            Map.entry("string", "VARCHAR"),
            Map.entry("binary", "BLOB"));

    private DeltaSchemas() {}

    /** Takes the table's properties, which say whether files know its columns by other names. */
    static TableSchema of(StructType schema, Map<String, String> properties) {
        String mapping = Sql.fold(properties.getOrDefault("delta.columnMapping.mode", "none"));
        return new TableSchema(
                schema.fields().stream()
                        .map(field -> field(field, !mapping.equals("none")))
                        .toList(),
                mapping.equals("id") ? TableSchema.Matching.ID : TableSchema.Matching.NAME);
    }

    static StructType create(List<DataType.Field> fields, String prefix) {
        return new StructType(fields.stream()
                .map(field -> new StructField(field.name(), type(field.type(), prefix + field.name()), true))
                .toList());
    }

    private static TableField field(StructField field, boolean mapped) {
        io.delta.kernel.types.DataType type = field.getDataType();
        Object physical = mapped ? field.getMetadata().get("delta.columnMapping.physicalName") : null;
        Object id = mapped ? field.getMetadata().get("delta.columnMapping.id") : null;
        Kind kind = Kind.LEAF;
        List<StructField> children = List.of();
        if (type instanceof StructType struct) {
            kind = Kind.STRUCT;
            children = struct.fields();
        } else if (type instanceof ArrayType array) {
            kind = Kind.LIST;
            children = List.of(new StructField("element", array.getElementType(), array.containsNull()));
        } else if (type instanceof MapType map) {
            kind = Kind.MAP;
            children = List.of(
                    new StructField("key", map.getKeyType(), true),
                    new StructField("value", map.getValueType(), map.isValueContainsNull()));
        } else if (type instanceof VariantType) {
            kind = Kind.VARIANT;
        }
        return new TableField(
                field.getName(),
                kind,
                children.isEmpty() ? scalar(field) : "",
                children.stream().map(child -> field(child, mapped)).toList(),
                new TableField.Stored(
                        id instanceof Number number ? number.intValue() : TableField.Stored.NO_ID,
                        physical instanceof String name ? name : field.getName()),
                !field.isNullable(),
                "NULL");
    }

    /** Text with a collation has another name, and so is refused: it would be compared as bytes. */
    private static String scalar(StructField field) {
        if (field.getDataType() instanceof DecimalType decimal) {
            return "DECIMAL(" + decimal.getPrecision() + "," + decimal.getScale() + ")";
        }
        String name = field.getDataType().toString();
        return Optional.ofNullable(name.equals("variant") ? "VARIANT" : SCALARS.get(name))
                .orElseThrow(() -> JobFailure.invalidJob(
                        "the column " + field.getName() + " has the type " + name + ", which Croupier does not read"));
    }

    private static io.delta.kernel.types.DataType type(DataType type, String path) {
        if (type instanceof DataType.Struct struct) {
            return create(struct.fields(), path + ".");
        } else if (type instanceof DataType.ListOf list) {
            return new ArrayType(type(list.element(), path), true);
        } else if (type instanceof DataType.MapOf map) {
            return new MapType(type(map.key(), path), type(map.value(), path), true);
        }
        String scalar = StorableTypes.widen(type.sql());
        for (Map.Entry<String, String> names : SCALARS.entrySet()) {
            if (names.getValue().equals(scalar)) {
                return BasePrimitiveType.createPrimitive(names.getKey());
            }
        }
        StorableTypes.Decimal decimal = StorableTypes.decimal(scalar, path);
        return new DecimalType(decimal.precision(), decimal.scale());
    }
}
