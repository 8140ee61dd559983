package dev.croupier.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.croupier.crd.FieldNames;
import dev.croupier.crd.ScheduleSpec;
import dev.croupier.crd.ScheduleStatus;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks that the cluster's CRDs have every field that this operator knows. Helm never upgrades them, and the API server
 * silently drops what an old one lacks. The schemas come from OpenAPI discovery, which needs no right of its own.
 */
final class Definitions {
    private static final Logger LOG = LoggerFactory.getLogger(Definitions.class);
    private static final Duration PAUSE = Duration.ofSeconds(3);

    private Definitions() {}

    /** Returns once the CRDs will do, and until then says what they lack. */
    static void awaitCurrent(KubernetesClient client) {
        List<String> said = List.of();
        try {
            for (List<String> lacking = lacking(client); !lacking.isEmpty(); lacking = lacking(client)) {
                if (!lacking.equals(said)) {
                    LOG.error(
                            "The cluster's CRDs are older than this operator, and lack {}. Waiting for: helm show crds"
                                    + " CHART | kubectl apply --server-side --force-conflicts -f -",
                            String.join(", ", lacking));
                    said = lacking;
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        } catch (KubernetesClientException unreadable) {
            LOG.warn("Cannot check that the CRDs are current: {}", unreadable.getMessage());
        }
    }

    private static List<String> lacking(KubernetesClient client) {
        String document = client.raw("/openapi/v3/apis/croupier.dev/v1alpha1");
        return lacking(
                document == null
                        ? MissingNode.getInstance()
                        : client.getKubernetesSerialization()
                                .unmarshal(document, JsonNode.class)
                                .at("/components/schemas"));
    }

    /** The kinds and fields that OpenAPI's {@code schemas} do not have. */
    static List<String> lacking(JsonNode schemas) {
        return Stream.concat(
                        inKind(schemas, "ShuffleJob", ShuffleJobSpec.class, ShuffleJobStatus.class),
                        inKind(schemas, "ScheduledShuffleJob", ScheduleSpec.class, ScheduleStatus.class))
                .toList();
    }

    private static Stream<String> inKind(JsonNode schemas, String kind, Class<?> spec, Class<?> status) {
        JsonNode schema = schemas.path("dev.croupier.v1alpha1." + kind);
        if (schema.isMissingNode()) {
            return Stream.of(kind);
        }
        return Stream.concat(
                inField(kind + ".spec", spec, schema.at("/properties/spec")),
                inField(kind + ".status", status, schema.at("/properties/status")));
    }

    private static Stream<String> inField(String path, Type type, JsonNode schema) {
        if (schema.isMissingNode()) {
            return Stream.of(path);
        }
        if (type instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
            return inField(path, list.getActualTypeArguments()[0], schema.path("items"));
        }
        if (type instanceof Class<?> record && record.isRecord()) {
            return Arrays.stream(record.getRecordComponents())
                    .flatMap(field -> inField(
                            path + "." + FieldNames.of(field),
                            field.getGenericType(),
                            schema.path("properties").path(FieldNames.of(field))));
        }
        return Stream.empty();
    }
}
