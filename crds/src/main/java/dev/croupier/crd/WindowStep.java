package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code window}. */
public record WindowStep(
        @JsonPropertyDescription("The expressions that part the rows into windows, as in PARTITION BY.")
        @Size(max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> by,

        @JsonPropertyDescription("The order of the rows in a window.") @Size(max = Limits.MAX_LIST_ITEMS) @Nullable
        List<String> orderBy,

        @JsonPropertyDescription("The columns to add, computed over the window w.")
        @Required
        @Size(min = 1, max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> compute,

        @JsonPropertyDescription(Step.PARTITIONS) @Min(1) @Max(Limits.MAX_PARTITIONS) @Nullable
        Integer partitions) {}
