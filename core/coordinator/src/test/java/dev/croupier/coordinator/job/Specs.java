package dev.croupier.coordinator.job;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.crd.ShuffleJobSpec;
import java.io.IOException;

final class Specs {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Specs() {}

    /** Reads JSON with single quotes. Unless it asks for reuse there is none, so that a pod shows which stage runs. */
    static ShuffleJobSpec parse(String json) throws IOException {
        ObjectNode spec = JSON.readValue(json.replace('\'', '"'), ObjectNode.class);
        spec.withObjectProperty("executors").putIfAbsent("reuse", BooleanNode.FALSE);
        return JSON.treeToValue(spec, ShuffleJobSpec.class);
    }
}
