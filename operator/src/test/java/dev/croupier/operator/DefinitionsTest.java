package dev.croupier.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DefinitionsTest {
    private static final String PREFIX = "dev.croupier.v1alpha1.";

    private final ObjectNode schemas = JsonNodeFactory.instance.objectNode();

    @BeforeEach
    void publishTheChartsDefinitions() throws IOException {
        for (String file : List.of("shufflejobs.yaml", "scheduledshufflejobs.yaml")) {
            JsonNode definition = new KubernetesSerialization()
                    .unmarshal(Files.readString(Path.of("../helm/croupier/crds", file)), JsonNode.class);
            schemas.set(
                    PREFIX + definition.at("/spec/names/kind").asText(),
                    definition.at("/spec/versions/0/schema/openAPIV3Schema"));
        }
    }

    @Test
    void theChartsOwnLackNothing() {
        assertThat(Definitions.lacking(schemas)).isEmpty();
    }

    @Test
    void whatOlderOnesLackIsNamed() {
        schemas.remove(PREFIX + "ScheduledShuffleJob");
        schemas.withObject("/" + PREFIX + "ShuffleJob/properties/spec/properties")
                .remove("program");
        schemas.withObject("/" + PREFIX + "ShuffleJob/properties/status/properties/stages/items/properties")
                .remove("spillBytes");

        assertThat(Definitions.lacking(schemas))
                .containsExactly(
                        "ShuffleJob.spec.program", "ShuffleJob.status.stages.spillBytes", "ScheduledShuffleJob");
    }
}
