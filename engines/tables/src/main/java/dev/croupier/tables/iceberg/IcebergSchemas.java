package dev.croupier.tables.iceberg;

import dev.croupier.failure.JobFailure;
import dev.croupier.files.parquet.SchemaField.Kind;
import dev.croupier.files.write.DataType;
import dev.croupier.tables.model.StorableTypes;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableSchema;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Iceberg's types as DuckDB's, and the other way for a new table. */
final class IcebergSchemas {
    private IcebergSchemas() {}

    /** A file with no ids goes by the table's mapping of names. Without one its names count only if no column has ever changed. */
    static TableSchema of(Table table, Schema schema) {
        Optional<NameMapping> mapping = Optional.ofNullable(
                        table.properties().get(TableProperties.DEFAULT_NAME_MAPPING))
                .map(NameMappingParser::fromJson);
        return new TableSchema(
                schema.columns().stream().map(column -> field(column, mapping)).toList(),
                mapping.isPresent() || table.schemas().size() == 1
                        ? TableSchema.Matching.ID_OR_NAME
                        : TableSchema.Matching.ID);
    }

    static Schema create(List<DataType.Field> columns) {
        AtomicInteger ids = new AtomicInteger();
        return new Schema(struct(columns, "", ids).fields());
    }

    private static TableField field(Types.NestedField field, Optional<NameMapping> mapping) {
        Type type = field.type();
        List<String> aliases = mapping.map(names ->
                        Optional.ofNullable(names.find(field.fieldId()))
                                .map(MappedField::names)
                                .orElse(Set.of())
                                .stream()
                                .sorted()
                                .toList())
                .orElse(List.of(field.name()));
        return new TableField(
                field.name(),
                type.isStructType()
                        ? Kind.STRUCT
                        : type.isListType()
                                ? Kind.LIST
                                : type.isMapType() ? Kind.MAP : type.isVariantType() ? Kind.VARIANT : Kind.LEAF,
                type.isNestedType() ? "" : scalar(field),
                type.isNestedType()
                        ? type.asNestedType().fields().stream()
                                .map(child -> field(child, mapping))
                                .toList()
                        : List.of(),
                new TableField.Stored(field.fieldId(), field.name(), aliases),
                field.isRequired(),
                IcebergValues.sql(type, field.initialDefault()));
    }

    private static String scalar(Types.NestedField field) {
        Type type = field.type();
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, FLOAT, DOUBLE, DATE, TIME, UUID, VARIANT ->
                type.typeId().name();
            case UNKNOWN -> "INTEGER";
            case LONG -> "BIGINT";
            case STRING -> "VARCHAR";
            case FIXED, BINARY -> "BLOB";
            case DECIMAL ->
                "DECIMAL(" + ((Types.DecimalType) type).precision() + "," + ((Types.DecimalType) type).scale() + ")";
            case TIMESTAMP ->
                ((Types.TimestampType) type).shouldAdjustToUTC() ? "TIMESTAMP WITH TIME ZONE" : "TIMESTAMP";
            case TIMESTAMP_NANO ->
                ((Types.TimestampNanoType) type).shouldAdjustToUTC() ? "TIMESTAMPTZ_NS" : "TIMESTAMP_NS";
            default ->
                throw JobFailure.invalidJob(
                        "the column " + field.name() + " has the type " + type + ", which Croupier does not read");
        };
    }

    private static Types.StructType struct(List<DataType.Field> fields, String prefix, AtomicInteger ids) {
        return Types.StructType.of(fields.stream()
                .map(field -> Types.NestedField.optional(
                        ids.incrementAndGet(), field.name(), type(field.type(), prefix + field.name(), ids)))
                .toList());
    }

    private static Type type(DataType type, String path, AtomicInteger ids) {
        if (type instanceof DataType.Struct struct) {
            return struct(struct.fields(), path + ".", ids);
        } else if (type instanceof DataType.ListOf list) {
            return Types.ListType.ofOptional(ids.incrementAndGet(), type(list.element(), path, ids));
        } else if (type instanceof DataType.MapOf map) {
            return Types.MapType.ofOptional(
                    ids.incrementAndGet(),
                    ids.incrementAndGet(),
                    type(map.key(), path, ids),
                    type(map.value(), path, ids));
        }
        String scalar = StorableTypes.widen(type.sql());
        return switch (scalar) {
            case "BOOLEAN" -> Types.BooleanType.get();
            case "TINYINT", "SMALLINT", "INTEGER" -> Types.IntegerType.get();
            case "BIGINT" -> Types.LongType.get();
            case "FLOAT" -> Types.FloatType.get();
            case "DOUBLE" -> Types.DoubleType.get();
            case "DATE" -> Types.DateType.get();
            case "TIMESTAMP" -> Types.TimestampType.withoutZone();
            case "TIMESTAMP WITH TIME ZONE" -> Types.TimestampType.withZone();
            case "VARCHAR" -> Types.StringType.get();
            case "BLOB" -> Types.BinaryType.get();
            default -> {
                StorableTypes.Decimal decimal = StorableTypes.decimal(scalar, path);
                yield Types.DecimalType.of(decimal.precision(), decimal.scale());
            }
        };
    }
}
