package dev.croupier.files.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.croupier.duckdb.Nesting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;

/** Parquet has no type for a duration, so Arrow and Spark store a bare count, and note its unit in their own schemas. */
final class Durations {
    private static final List<String> ARROW_UNITS = List.of("seconds", "milliseconds", "microseconds", "nanoseconds");

    private Durations() {}

    /** By name, each column that holds a duration at any depth, with its unit. A note that is not valid names none. */
    static Map<String, String> units(Footer footer) {
        Map<String, String> units = new HashMap<>();
        try {
            for (JsonNode column : sparkColumns(footer)) {
                sparkUnit(column)
                        .ifPresent(unit -> units.put(column.path("name").asText(), unit));
            }
            footer.note("ARROW:schema").stream()
                    .flatMap(Durations::arrowColumns)
                    .forEach(column -> arrowUnit(column, 0).ifPresent(unit -> units.put(column.name(), unit)));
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
    private static Stream<Field> arrowColumns(String note) {
        ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(note));
        bytes.position(bytes.getInt(0) == -1 ? 2 * Integer.BYTES : Integer.BYTES);
        Schema schema = (Schema) Message.getRootAsMessage(bytes).header(new Schema());
        return schema == null
                ? Stream.empty()
                : IntStream.range(0, schema.fieldsLength()).mapToObj(schema::fields);
    }

    private static Optional<String> arrowUnit(Field field, int depth) {
        if (field.typeType() == Type.Duration && field.type(new Duration()) instanceof Duration duration) {
            return Optional.of(ARROW_UNITS.get(duration.unit()));
        }
        return IntStream.range(0, depth < Nesting.LIMIT ? field.childrenLength() : 0)
                .mapToObj(field::children)
                .flatMap(child -> arrowUnit(child, depth + 1).stream())
                .findFirst();
    }
}
