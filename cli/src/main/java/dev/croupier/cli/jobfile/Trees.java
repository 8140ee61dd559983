package dev.croupier.cli.jobfile;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Makes maps, lists and plain values from YAML nodes, for a cluster to check. */
final class Trees {
    private Trees() {}

    /** Leaves out the fields that have no value. */
    static Map<String, Object> map(MappingNode mapping, Place place) {
        Map<String, Object> fields = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            String name = entry.getKeyNode() instanceof ScalarNode key
                    ? key.getValue()
                    : Scalars.text(entry.getKeyNode(), place);
            Object value = value(entry.getValueNode(), place.field(name));
            if (value != null && fields.put(name, value) != null) {
                throw place.wrong(entry.getKeyNode(), name + " is given twice.");
            }
        }
        return fields;
    }

    private static @Nullable Object value(Node node, Place place) {
        if (node instanceof MappingNode mapping) {
            return map(mapping, place);
        }
        if (node instanceof SequenceNode sequence) {
            List<@Nullable Object> items = new ArrayList<>();
            sequence.getValue().forEach(item -> items.add(value(item, place)));
            return items;
        }
        return Scalars.untyped(node, place);
    }
}
