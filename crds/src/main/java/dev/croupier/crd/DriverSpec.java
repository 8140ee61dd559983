package dev.croupier.crd;

import com.fasterxml.jackson.databind.DeserializationFeature;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of a job's spec that its driver needs. That leaves out the pod settings, whose environment may hold secrets. */
public record DriverSpec(
        List<Step> steps, @Nullable ProgramSettings program, Map<String, String> parameters, List<JobVolume> volumes) {

    public static DriverSpec of(ShuffleJobSpec spec) {
        return new DriverSpec(spec.stepsOrEmpty(), spec.program(), spec.parametersOrEmpty(), spec.volumesOrEmpty());
    }

    public static DriverSpec fromJson(String json) throws IOException {
        return ResourceJson.MAPPER
                .readerFor(DriverSpec.class)
                .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .readValue(json);
    }

    /** As the job file spells it. */
    public String toJson() {
        return ResourceJson.MAPPER.valueToTree(this).toString();
    }
}
