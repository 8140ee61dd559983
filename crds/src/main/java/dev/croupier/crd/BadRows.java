package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** Where a read sets malformed rows aside. */
public record BadRows(
        @JsonPropertyDescription("The folder that gets each bad row, with its file, line, text and error.")
        @Required
        @Size(min = 1, max = Limits.MAX_PATH_LENGTH)
        @Nullable
        String path,

        @JsonPropertyDescription("How many bad rows there may be before the job fails. No limit by default.")
        @Min(0)
        @Nullable
        Long max) {}
