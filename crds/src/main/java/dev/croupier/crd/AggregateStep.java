package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code aggregate}. */
@JsonInclude(JsonInclude.Include.NON_NULL)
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

        @JsonPropertyDescription(
                "How many partitions the rows are shuffled into. Left out, it is chosen from the data.")
        @Min(1)
        @Max(Limits.MAX_PARTITIONS)
        @Nullable
        Integer partitions) {}
