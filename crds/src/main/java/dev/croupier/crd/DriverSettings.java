package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import org.jspecify.annotations.Nullable;

/** The pod that plans a job and publishes its output. {@link ShuffleJobSpec} supplies the defaults. */
public record DriverSettings(
        @JsonPropertyDescription("The driver's memory request and limit. 1Gi by default.")
        @Pattern(Quantities.PATTERN)
        @Nullable
        String memory) {}
