package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code aggregate}. */
public record AggregateStep(
        @JsonPropertyDescription("The expressions to group by, each optionally with AS and a name. Left out, all rows "
                + "are one group.")
        @Size(max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> by,

        @JsonPropertyDescription("The aggregates of each group: count(*) AS total.")
        @Required
        @Size(min = 1, max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> compute,

        @JsonPropertyDescription(Step.PARTITIONS) @Min(1) @Max(Limits.MAX_PARTITIONS) @Nullable
        Integer partitions) {}
