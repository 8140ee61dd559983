package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import org.jspecify.annotations.Nullable;

/** One fact about a job, in the shape of Kubernetes' standard conditions. */
public record JobCondition(
        @JsonPropertyDescription(
                "Running, Suspended, Publishing, Complete, Failed, or Finished for either of the last two."
                        + " Reconciling and Stalled say the same to tools that read kstatus.")
        @Required
        String type,

        @JsonPropertyDescription("True or False.") @Required String status,

        @JsonPropertyDescription("Why, in one CamelCase word.") @Required
        String reason,

        @JsonPropertyDescription("Why, in enough words to act on.")
        String message,

        @JsonPropertyDescription("When status last changed.") @Required
        String lastTransitionTime,

        @JsonPropertyDescription("The generation of the spec that this describes.") @Nullable
        Long observedGeneration) {

    public static final String RUNNING = "Running";
    public static final String SUSPENDED = "Suspended";
    public static final String PUBLISHING = "Publishing";
    public static final String COMPLETE = "Complete";
    public static final String FAILED = "Failed";
    public static final String FINISHED = "Finished";

    public boolean holds() {
        return status.equals("True");
    }
}
