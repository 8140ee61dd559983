package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code sort}. */
public record SortStep(
        @JsonPropertyDescription("The order, as in ORDER BY: total DESC.")
        @Required
        @Size(min = 1, max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> by,

        @JsonPropertyDescription(Step.PARTITIONS) @Min(1) @Max(Limits.MAX_PARTITIONS) @Nullable
        Integer partitions) {}
