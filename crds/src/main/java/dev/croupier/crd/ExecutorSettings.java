package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import org.jspecify.annotations.Nullable;

/** The pods that run a job's tasks. {@link ShuffleJobSpec} supplies the defaults. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ExecutorSettings(
        @JsonPropertyDescription("The most executor pods at once. 4 by default. Can change while the job runs.")
        @Min(1)
        @Max(Limits.MAX_EXECUTORS)
        @Nullable
        Integer max,

        @JsonPropertyDescription("Each executor's CPU request, and the tasks that it runs at once. 1 by default.")
        @Min(1)
        @Max(Limits.MAX_EXECUTOR_CORES)
        @Nullable
        Integer cores,

        @JsonPropertyDescription("Each executor's memory request and limit. 2Gi by default.")
        @Pattern(Quantities.PATTERN)
        @Nullable
        String memory,

        @JsonPropertyDescription("Whether a finished stage's pods go on to the next stage. False by default.") @Nullable
        Boolean reuse) {}
