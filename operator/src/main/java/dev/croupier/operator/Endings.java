package dev.croupier.operator;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.crd.ProgramJson;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Keeps how a job ended in an annotation. A restore from backup drops the status and gives a new UID, and the job would
 * otherwise run again. The annotation counts only for the same name and work, so that an edited copy of a job runs.
 */
final class Endings {
    static final String ANNOTATION = "croupier.dev/ending";

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    /** The fields of a status that say how it ended. The others are large, or tell of pods that are gone. */
    private static final List<String> KEPT =
            List.of("conditions", "image", "startTime", "completionTime", "outputs", "skipped", "summary");

    private Endings() {}

    /** The annotation's value for a job that has ended so. */
    static String record(ShuffleJob job, ShuffleJobStatus status) {
        ObjectNode ending = JSON.createObjectNode().put("job", fingerprint(job));
        ending.set("status", JSON.<ObjectNode>valueToTree(status).retain(KEPT));
        return ending.toString();
    }

    /** How the job ended, if it bears its own record. */
    static Optional<ShuffleJobStatus> recorded(ShuffleJob job) {
        String text = job.getMetadata().getAnnotations().get(ANNOTATION);
        if (text == null) {
            return Optional.empty();
        }
        try {
            JsonNode ending = JSON.readTree(text);
            return ending.path("job").asText().equals(fingerprint(job))
                    ? Optional.ofNullable(JSON.treeToValue(ending.get("status"), ShuffleJobStatus.class))
                            .filter(ShuffleJobStatus::finished)
                    : Optional.empty();
        } catch (JsonProcessingException edited) {
            return Optional.empty();
        }
    }

    /** Backups hold it, so it never changes. It leaves out the namespace, which a restore may map to another. */
    private static String fingerprint(ShuffleJob job) {
        try {
            Object work = JSON.readValue(ProgramJson.write(job.getSpec()), Object.class);
            byte[] text = JSON.writeValueAsBytes(List.of(job.getMetadata().getName(), work));
            return UUID.nameUUIDFromBytes(text).toString();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
