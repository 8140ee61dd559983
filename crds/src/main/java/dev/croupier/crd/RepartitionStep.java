package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code repartition}. */
public record RepartitionStep(
        @JsonPropertyDescription(
                "The expressions whose equal values go to one partition. Left out, rows are spread " + "evenly.")
        @Size(max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> by,

        @JsonPropertyDescription(Step.PARTITIONS) @Min(1) @Max(Limits.MAX_PARTITIONS) @Nullable
        Integer partitions) {}
