package dev.croupier.cli.jobfile;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croupier.crd.Limits;
import dev.croupier.crd.ShuffleJobSpec;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The documents of a job file that are read. A {@code JsonNode} field is allowed, as kubectl prints it, and ignored. */
final class Manifest {
    private Manifest() {}

    record Job(
            @Required String apiVersion,
            @Required String kind,
            @Required Metadata metadata,
            @Required ShuffleJobSpec spec,
            @Nullable JsonNode status) {}

    record ConfigMap(
            @Required String apiVersion,
            @Required String kind,
            @Required Metadata metadata,
            @Nullable Map<String, String> data,
            @Nullable Map<String, String> binaryData,
            @Nullable JsonNode immutable) {}

    record Metadata(
            @Size(min = 1, max = Limits.MAX_OBJECT_NAME_LENGTH) @Nullable
            String name,

            @Nullable String generateName,
            @Nullable String namespace,
            @Nullable Map<String, String> labels,
            @Nullable Map<String, String> annotations,
            @Nullable JsonNode uid,
            @Nullable JsonNode resourceVersion,
            @Nullable JsonNode generation,
            @Nullable JsonNode creationTimestamp,
            @Nullable JsonNode ownerReferences,
            @Nullable JsonNode finalizers,
            @Nullable JsonNode managedFields) {}
}
