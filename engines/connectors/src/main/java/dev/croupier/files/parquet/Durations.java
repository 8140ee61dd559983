package dev.croupier.files.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croupier.duckdb.Nesting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parquet has no type for a duration, so Arrow and Spark store a bare count, and note its unit in their own schemas. */
final class Durations {
    private static final List<String> ARROW_UNITS = List.of("seconds", "milliseconds", "microseconds", "nanoseconds");

    // The numbers of fields and types in Arrow's Message.fbs and Schema.fbs.
    private static final int MESSAGE_HEADER = 2;
    private static final int SCHEMA_FIELDS = 1;
    private static final int FIELD_NAME = 0;
    private static final int FIELD_KIND = 2;
    private static final int FIELD_TYPE = 3;
    private static final int FIELD_CHILDREN = 5;
    private static final int DURATION = 18;
    private static final int DURATION_UNIT = 0;
    private static final int DEFAULT_UNIT = 1;

    private Durations() {}

    /** By name, each column that holds a duration at any depth, with its unit. A note that is not valid names none. */
    static Map<String, String> units(Footer footer) {
        Map<String, String> units = new HashMap<>();
        try {
            for (JsonNode column : sparkColumns(footer)) {
                sparkUnit(column)
                        .ifPresent(unit -> units.put(column.path("name").asText(), unit));
            }
            for (Table column :
                    footer.note("ARROW:schema").map(Durations::arrowColumns).orElse(List.of())) {
                arrowUnit(column, 0).ifPresent(unit -> units.put(column.text(FIELD_NAME), unit));
            }
            return units;
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            return Map.of();
        }
    }

    private static Iterable<JsonNode> sparkColumns(Footer footer) throws IOException {
        String schema = footer.note("org.apache.spark.sql.parquet.row.metadata").orElse("");
        return schema.contains("\"interval ")
                ? new ObjectMapper().readTree(schema).path("fields")
                : List.of();
    }

    private static Optional<String> sparkUnit(JsonNode type) {
        if (type.asText().startsWith("interval ")) {
            return Optional.of(type.asText().matches("interval (year|month).*") ? "months" : "microseconds");
        }
        Stream<JsonNode> parts = type.isArray()
                ? type.valueStream()
                : Stream.of("type", "fields", "elementType", "keyType", "valueType")
                        .filter(type::has)
                        .map(type::path);
        return parts.flatMap(part -> sparkUnit(part).stream()).findFirst();
    }

    /** The message follows its length, and in all but the oldest files a marker of -1 comes before that. */
    private static List<Table> arrowColumns(String note) {
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(note)).order(ByteOrder.LITTLE_ENDIAN);
        int root = bytes.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES;
        return Table.follow(bytes, root).child(MESSAGE_HEADER).children(SCHEMA_FIELDS);
    }

    private static Optional<String> arrowUnit(Table field, int depth) {
        if (field.small(FIELD_KIND, 0) == DURATION) {
            return Optional.of(ARROW_UNITS.get(field.child(FIELD_TYPE).small(DURATION_UNIT, DEFAULT_UNIT)));
        }
        return field.children(FIELD_CHILDREN).stream()
                .filter(child -> depth < Nesting.LIMIT)
                .flatMap(child -> arrowUnit(child, depth + 1).stream())
                .findFirst();
    }

    /** A table of FlatBuffers. It starts with the distance back to a list of where its fields are, 0 for one it lacks. */
    private record Table(ByteBuffer bytes, int start) {
        static Table follow(ByteBuffer bytes, int pointer) {
            return new Table(bytes, pointer + bytes.getInt(pointer));
        }

        int small(int field, int otherwise) {
            return offset(field) == 0 ? otherwise : bytes.get(start + offset(field));
        }

        Table child(int field) {
            return follow(bytes, start + offset(field));
        }

        List<Table> children(int field) {
            int vector = child(field).start();
            return IntStream.rangeClosed(1, offset(field) == 0 ? 0 : bytes.getInt(vector))
                    .mapToObj(item -> follow(bytes, vector + item * Integer.BYTES))
                    .toList();
        }

        String text(int field) {
            int string = child(field).start();
            int length = offset(field) == 0 ? 0 : bytes.getInt(string);
            return StandardCharsets.UTF_8
                    .decode(bytes.slice(string + Integer.BYTES, length))
                    .toString();
        }

        private int offset(int field) {
            int offsets = start - bytes.getInt(start);
            int entry = (2 + field) * Short.BYTES;
            return entry < bytes.getChar(offsets) ? bytes.getChar(offsets + entry) : 0;
        }
    }
}
