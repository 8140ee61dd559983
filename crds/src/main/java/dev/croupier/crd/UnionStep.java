package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code union}. */
public record UnionStep(
        @JsonPropertyDescription("The names of the steps whose rows are added.")
        @Required
        @Size(min = 1, max = Limits.MAX_STEPS)
        @Nullable
        List<String> with,

        @JsonPropertyDescription(
                "Whether a column that a side lacks is NULL there instead of an error. False by " + "default.")
        @Nullable
        Boolean allowMissingColumns) {}
