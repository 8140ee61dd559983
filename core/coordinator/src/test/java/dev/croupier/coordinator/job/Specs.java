package dev.croupier.coordinator.job;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.crd.ShuffleJobSpec;
import java.io.IOException;

final class Specs {
    private static final ObjectMapper JSON = new ObjectMapper();

    private Specs() {}

    /**
     * Reads JSON with single quotes. Unless it says otherwise there is no reuse, so that a pod shows which stage runs, and
     * four executors share one volume. A null gets the real default.
     */
    static ShuffleJobSpec parse(String json) throws IOException {
        ObjectNode spec = JSON.readValue(json.replace('\'', '"'), ObjectNode.class);
        spec.withObjectProperty("executors").putIfAbsent("reuse", BooleanNode.FALSE);
        spec.withObjectProperty("shuffle")
                .putIfAbsent(
                        "volumes",
                        IntNode.valueOf((spec.path("executors").path("max").asInt(4) + 3) / 4));
        return JSON.treeToValue(spec, ShuffleJobSpec.class);
    }
}
