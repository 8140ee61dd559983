package dev.croupier.crd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of a job's spec that its driver needs, as the job file spells it. That leaves out the pod settings, whose
 * environment may hold secrets. The records are mapped here because Jackson takes a tenth of a second to study them.
 */
public final class ProgramJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private ProgramJson() {}

    public static String write(ShuffleJobSpec spec) {
        ObjectNode program = Json.object();
        put(program, "steps", spec.stepsOrEmpty());
        put(program, "program", spec.program());
        put(program, "parameters", spec.parametersOrEmpty());
        put(program, "volumes", spec.volumesOrEmpty());
        return Json.print(program);
    }

    /** Reads what {@link #write} wrote. */
    public static ShuffleJobSpec read(String json) throws IOException {
        return record(Json.parse(json), ShuffleJobSpec.class);
    }

    private static void put(ObjectNode fields, String name, @Nullable Object value) {
        if (value != null) {
            fields.set(name, tree(value));
        }
    }

    private static JsonNode tree(@Nullable Object value) {
        if (value instanceof Record record) {
            return fields(record);
        } else if (value instanceof List<?> list) {
            ArrayNode items = NODES.arrayNode();
            list.forEach(item -> items.add(tree(item)));
            return items;
        } else if (value instanceof Map<?, ?> map) {
            ObjectNode entries = Json.object();
            map.forEach((key, entry) -> entries.set(key.toString(), tree(entry)));
            return entries;
        } else if (value instanceof Boolean truth) {
            return NODES.booleanNode(truth);
        } else if (value instanceof Number number) {
            return NODES.numberNode(number.longValue());
        }
        return value == null ? NODES.nullNode() : NODES.textNode(value.toString());
    }

    private static ObjectNode fields(Record record) {
        ObjectNode fields = Json.object();
        try {
            for (RecordComponent component : record.getClass().getRecordComponents()) {
                put(fields, component.getName(), component.getAccessor().invoke(record));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return fields;
    }

    private static <T> T record(JsonNode fields, Class<T> type) {
        RecordComponent[] components = type.getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            JsonNode field = fields.get(components[i].getName());
            types[i] = components[i].getType();
            values[i] = field == null ? null : value(field, components[i].getGenericType());
        }
        try {
            return type.getConstructor(types).newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable Object value(JsonNode node, Type type) {
        if (node.isNull()) {
            return null;
        } else if (type instanceof ParameterizedType collection) {
            Type[] arguments = collection.getActualTypeArguments();
            return node.isArray() ? list(node, arguments[0]) : map(node, arguments[1]);
        } else if (type == String.class) {
            return node.asText();
        } else if (type == Boolean.class) {
            return node.asBoolean();
        } else if (type == Integer.class) {
            return node.asInt();
        } else if (type == Long.class) {
            return node.asLong();
        }
        Class<?> declared = (Class<?>) type;
        return declared.isRecord() ? record(node, declared) : choice(node.asText(), declared.getEnumConstants());
    }

    private static List<@Nullable Object> list(JsonNode items, Type type) {
        List<@Nullable Object> list = new ArrayList<>();
        items.forEach(item -> list.add(value(item, type)));
        return list;
    }

    private static Map<String, @Nullable Object> map(JsonNode entries, Type type) {
        Map<String, @Nullable Object> map = new LinkedHashMap<>();
        entries.properties().forEach(entry -> map.put(entry.getKey(), value(entry.getValue(), type)));
        return map;
    }

    private static Object choice(String spelling, Object[] choices) {
        return Arrays.stream(choices)
                .filter(choice -> choice.toString().equals(spelling))
                .findFirst()
                .orElseThrow();
    }
}
