package dev.croupier.cli.jobfile;

import dev.croupier.crd.FieldNames;
import dev.croupier.crd.Step;
import io.fabric8.generator.annotation.Required;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Makes records from YAML nodes, which unlike a JSON tree know their line and whether they were quoted. */
final class Binder {
    private Binder() {}

    static <T> T record(Node node, Class<T> type, Place place) {
        RecordComponent[] components = type.getRecordComponents();
        List<String> names = Arrays.stream(components).map(FieldNames::of).toList();
        Map<String, NodeTuple> entries = entries(node, place);
        entries.forEach((name, entry) -> {
            if (!names.contains(name)) {
                throw place.wrong(entry.getKeyNode(), "unknown field " + name + ". " + Names.hint(name, names));
            }
        });
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < values.length; i++) {
            NodeTuple entry = entries.get(names.get(i));
            if (entry != null) {
                values[i] = field(entry.getValueNode(), components[i], place.field(names.get(i)));
            }
            if (values[i] == null && components[i].getAccessor().isAnnotationPresent(Required.class)) {
                throw place.wrong(node, "the field " + names.get(i) + " is missing.");
            }
        }
        try {
            Constructor<T> constructor = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The text under a key, if there is any. It checks nothing. */
    static Optional<String> peek(Node node, String key) {
        List<NodeTuple> entries = node instanceof MappingNode mapping ? mapping.getValue() : List.of();
        return entries.stream()
                .filter(entry -> entry.getKeyNode() instanceof ScalarNode name
                        && name.getValue().equals(key))
                .map(NodeTuple::getValueNode)
                .filter(ScalarNode.class::isInstance)
                .map(value -> ((ScalarNode) value).getValue())
                .findFirst();
    }

    private static @Nullable Object field(Node node, RecordComponent component, Place place) {
        Class<?> type = component.getType();
        if (Scalars.isNull(node) && (type.isRecord() || type == List.class || type == Map.class)) {
            if (component.getDeclaringRecord() == Step.class) {
                throw place.wrong(
                        node,
                        "the value is missing." + (type.isRecord() ? " For a verb with no fields, write {}." : ""));
            }
            return null;
        }
        Object value = value(node, component.getGenericType(), place);
        if (value != null) {
            Bounds.check(component.getAccessor(), value).ifPresent(problem -> {
                throw place.wrong(node, problem);
            });
        }
        return value;
    }

    /** Null for a type that only a cluster uses, such as a pod's affinity, which is left for the cluster to check. */
    private static @Nullable Object value(Node node, Type generic, Place place) {
        if (generic instanceof ParameterizedType collection) {
            Type[] arguments = collection.getActualTypeArguments();
            return collection.getRawType() == List.class ? list(node, arguments[0], place) : texts(node, place);
        }
        Class<?> type = (Class<?>) generic;
        if (type == String.class) {
            return Scalars.text(node, place);
        } else if (type == Boolean.class) {
            return Scalars.truthValue(node, place);
        } else if (type == Integer.class) {
            return (int) Scalars.wholeNumber(node, Integer.MAX_VALUE, place);
        } else if (type == Long.class) {
            return Scalars.wholeNumber(node, Long.MAX_VALUE, place);
        } else if (type == Object.class) {
            return Scalars.untyped(node, place);
        } else if (type.isEnum()) {
            return Scalars.choice(node, type.getEnumConstants(), place);
        }
        return type.isRecord() ? record(node, type, place) : null;
    }

    private static List<Object> list(Node node, Type itemType, Place place) {
        if (!(node instanceof SequenceNode sequence)) {
            throw place.wrong(
                    node,
                    "expected a list, but found " + Scalars.describe(node) + ". Put each item on a line of its"
                            + " own, after \"- \".");
        }
        List<Object> items = new ArrayList<>();
        for (Node item : sequence.getValue()) {
            if (sequence.getFlowStyle() == FlowStyle.FLOW && endsInsideBrackets(item)) {
                throw place.wrong(
                        item,
                        "inside [ ], YAML ends an item at each comma, which leaves " + Scalars.describe(item)
                                + ". Put the whole item in quotes.");
            }
            Place inner = itemType == Step.class ? place.inStep(stepLabel(item, items.size() + 1)) : place;
            Optional.ofNullable(value(item, itemType, inner)).ifPresent(items::add);
        }
        return items;
    }

    private static Map<String, String> texts(Node node, Place place) {
        Map<String, String> texts = new LinkedHashMap<>();
        entries(node, place).forEach((name, entry) -> {
            Place inner = place.field(name);
            texts.put(Scalars.text(entry.getKeyNode(), inner), Scalars.text(entry.getValueNode(), inner));
        });
        return texts;
    }

    private static Map<String, NodeTuple> entries(Node node, Place place) {
        if (!(node instanceof MappingNode mapping)) {
            throw place.wrong(node, "expected fields, as in {name: value}, but found " + Scalars.describe(node) + ".");
        }
        Map<String, NodeTuple> entries = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            Node key = entry.getKeyNode();
            String name = key instanceof ScalarNode scalar ? scalar.getValue() : Scalars.describe(key);
            if (entries.put(name, entry) != null) {
                throw place.wrong(key, name + " is given twice.");
            }
        }
        return entries;
    }

    private static String stepLabel(Node step, int number) {
        return "step " + number
                + peek(step, "name").map(name -> " \"" + name + "\"").orElse("");
    }

    private static boolean endsInsideBrackets(Node item) {
        if (!(item instanceof ScalarNode scalar) || !scalar.isPlain()) {
            return false;
        }
        String code = scalar.getValue().replaceAll("'[^']*'|\"[^\"]*\"", "");
        return code.replace(")", "").length() > code.replace("(", "").length();
    }
}
