package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** Map output, and the volumes that hold it. {@link ShuffleJobSpec} supplies the defaults. */
public record ShuffleSettings(
        @JsonPropertyDescription(
                "How many shuffle volumes to start with. By default, 1 for each 4 executors, and at least 2 unless there is only one executor.")
        @Min(1)
        @Max(Limits.MAX_EXECUTORS)
        @Nullable
        Integer volumes,

        @JsonPropertyDescription("The size of each. Left out, it follows from the job's data, from 4Gi up.")
        @Pattern(Quantities.PATTERN)
        @Nullable
        String size,

        @JsonPropertyDescription("Their StorageClass. The cluster's default if left out.")
        @Size(min = 1, max = Limits.MAX_OBJECT_NAME_LENGTH)
        @Nullable
        String storageClassName,

        @JsonPropertyDescription(
                "ReadWriteOnce (the default), which keeps a volume's writers on one node, or " + "ReadWriteMany.")
        @Nullable
        AccessMode accessMode,

        @JsonPropertyDescription(
                "How many partitions each shuffle of a job of steps has, unless its step says. Left out,"
                        + " each count is chosen from the data.")
        @Min(1)
        @Max(Limits.MAX_PARTITIONS)
        @Nullable
        Integer partitions) {}
