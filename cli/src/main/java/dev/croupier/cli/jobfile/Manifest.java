package dev.croupier.cli.jobfile;

import dev.croupier.crd.Limits;
import dev.croupier.crd.ShuffleJobSpec;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The documents of a job file that are read. An {@code Object} field is allowed, as kubectl prints it, and ignored. */
final class Manifest {
    private Manifest() {}

    record Job(
            @Required String apiVersion,
            @Required String kind,
            @Required Metadata metadata,
            @Required ShuffleJobSpec spec,
            @Nullable Object status) {}

    record ConfigMap(
            @Required String apiVersion,
            @Required String kind,
            @Required Metadata metadata,
            @Nullable Map<String, String> data,
            @Nullable Map<String, String> binaryData,
            @Nullable Object immutable) {}

    record Metadata(
            @Size(min = 1, max = Limits.MAX_OBJECT_NAME_LENGTH) @Nullable
            String name,

            @Nullable String generateName,
            @Nullable String namespace,
            @Nullable Map<String, String> labels,
            @Nullable Map<String, String> annotations,
            @Nullable Object uid,
            @Nullable Object resourceVersion,
            @Nullable Object generation,
            @Nullable Object creationTimestamp,
            @Nullable Object ownerReferences,
            @Nullable Object finalizers,
            @Nullable Object managedFields) {}
}
