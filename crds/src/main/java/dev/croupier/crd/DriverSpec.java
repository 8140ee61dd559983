package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of a job's spec that its driver needs. That leaves out the pod settings, whose environment may hold secrets. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record DriverSpec(
        List<Step> steps, @Nullable ProgramSettings program, Map<String, String> parameters, List<JobVolume> volumes) {
    private static final ObjectMapper JSON = new ObjectMapper();

    public static DriverSpec of(ShuffleJobSpec spec) {
        return new DriverSpec(spec.stepsOrEmpty(), spec.program(), spec.parametersOrEmpty(), spec.volumesOrEmpty());
    }

    public static DriverSpec fromJson(String json) throws IOException {
        return JSON.readValue(json, DriverSpec.class);
    }

    /** As the job file spells it. */
    public String toJson() {
        try {
            return JSON.writeValueAsString(this);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }
}
