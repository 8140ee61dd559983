package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

/** The pods that run a job's tasks. {@link ShuffleJobSpec} supplies the defaults. */
@ValidationRule(
        value =
                "!has(self.maxMemory) || !quantity(self.maxMemory).isLessThan(quantity(has(self.memory) ? self.memory : '2Gi'))",
        message = "maxMemory is less than memory, which is 2Gi by default")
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
        @Size(max = Quantities.MAX_LENGTH)
        @Nullable
        String memory,

        @JsonPropertyDescription(
                "The most memory that an executor is given after a task has run out of it. Twice memory by default.")
        @Pattern(Quantities.PATTERN)
        @Size(max = Quantities.MAX_LENGTH)
        @Nullable
        String maxMemory,

        @JsonPropertyDescription(
                "Each executor's request for ephemeral storage, to which tasks spill. None by default.")
        @Pattern(Quantities.PATTERN)
        @Size(max = Quantities.MAX_LENGTH)
        @Nullable
        String disk,

        @JsonPropertyDescription(
                "Whether a finished stage's pods go on to the next stage. Left out, a long stage gets pods of its own, and a short one borrows those that are there.")
        @Nullable
        Boolean reuse) {}
