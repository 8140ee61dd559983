package dev.croupier.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.croupier.crd.DriverSpec;
import dev.croupier.crd.ShuffleJobSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** Reads a job's spec as a user writes it. */
public final class JobSpecs {
    private static final YAMLMapper YAML = new YAMLMapper();

    private JobSpecs() {}

    /** Takes a list of steps, or a whole spec. */
    public static DriverSpec of(String yaml, Map<String, String> parameters) {
        try {
            JsonNode tree = YAML.readTree(yaml);
            ObjectNode spec = tree.isArray() ? YAML.createObjectNode().set("steps", tree) : (ObjectNode) tree;
            return DriverSpec.of(
                    YAML.treeToValue(spec.set("parameters", YAML.valueToTree(parameters)), ShuffleJobSpec.class));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
