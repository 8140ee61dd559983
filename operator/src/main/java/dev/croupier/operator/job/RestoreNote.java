package dev.croupier.operator.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.croupier.crd.ResourceJson;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Keeps a job's first UID, and then how it ended, in an annotation. A restore from backup drops the status and gives a
 * new UID, and the job would otherwise write again. The annotation counts only for the same name and spec, so that an
 * edited copy of a job runs.
 */
final class RestoreNote {
    static final String ANNOTATION = "croupier.dev/restore";

    private static final ObjectMapper JSON = ResourceJson.MAPPER
            .copy()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

    /** The fields of a status that say how it ended. The others are large, or tell of pods that are gone. */
    private static final List<String> KEPT =
            List.of("conditions", "image", "startTime", "completionTime", "outputs", "skipped", "summary");

    /** The fields of a spec that may change while its job runs, besides {@code executors.max}. */
    private static final List<String> CHANGEABLE =
            List.of("suspend", "activeDeadlineSeconds", "ttlSecondsAfterFinished");

    private static final Pattern UID = Pattern.compile("[0-9a-f-]{36}");

    private RestoreNote() {}

    /** The annotation's value for a job that starts. */
    static String ofStart(ShuffleJob job) {
        return note(job).toString();
    }

    /** The annotation's value for a job that has ended so. */
    static String ofEnding(ShuffleJob job, ShuffleJobStatus status) {
        ObjectNode note = note(job);
        note.set("status", JSON.<ObjectNode>valueToTree(status).retain(KEPT));
        return note.toString();
    }

    /** The UID with which the job started, if it bears its own note. */
    static Optional<String> firstUid(ShuffleJob job) {
        return own(job).map(note -> note.path("uid").asText()).filter(UID.asMatchPredicate());
    }

    /** How the job ended, if it bears its own note of that. */
    static Optional<ShuffleJobStatus> ending(ShuffleJob job) {
        try {
            return own(job).map(note -> JSON.convertValue(note.get("status"), ShuffleJobStatus.class))
                    .filter(ShuffleJobStatus::finished);
        } catch (IllegalArgumentException edited) {
            return Optional.empty();
        }
    }

    private static ObjectNode note(ShuffleJob job) {
        return JSON.createObjectNode()
                .put("job", fingerprint(job))
                .put("uid", firstUid(job).orElse(job.getMetadata().getUid()));
    }

    private static Optional<JsonNode> own(ShuffleJob job) {
        String text = job.getMetadata().getAnnotations().get(ANNOTATION);
        if (text == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(JSON.readTree(text))
                    .filter(note -> note.path("job").asText().equals(fingerprint(job)));
        } catch (JsonProcessingException edited) {
            return Optional.empty();
        }
    }

    /** Backups hold it, so it never changes. It leaves out the namespace, which a restore may map to another. */
    private static String fingerprint(ShuffleJob job) {
        ObjectNode spec = JSON.valueToTree(job.getSpec());
        spec.remove(CHANGEABLE);
        // This adds executors where it is missing, as setting its max would.
        spec.withObjectProperty("executors").remove("max");
        try {
            Object sorted = JSON.treeToValue(spec, Object.class);
            byte[] text = JSON.writeValueAsBytes(List.of(job.getMetadata().getName(), sorted));
            return UUID.nameUUIDFromBytes(text).toString();
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
