package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code distinct}. */
public record DistinctStep(
        @JsonPropertyDescription("The expressions that make two rows the same. All columns by default.")
        @Size(max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> by,

        @JsonPropertyDescription("The order of rows that are the same, of which the first is kept.")
        @Size(max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> orderBy,

        @JsonPropertyDescription(Step.PARTITIONS) @Min(1) @Max(Limits.MAX_PARTITIONS) @Nullable
        Integer partitions) {}
