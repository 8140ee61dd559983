package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonInclude.Value;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;

/** The resource's types as a Kubernetes client spells them: with no field that is null, and blind to newer ones. */
public final class ResourceJson {
    public static final ObjectMapper MAPPER = new ObjectMapper()
            .setDefaultPropertyInclusion(Value.construct(Include.NON_NULL, Include.ALWAYS))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private ResourceJson() {}

    /** A constant of one of the enums. */
    public static String spelling(Object constant) {
        return MAPPER.convertValue(constant, String.class);
    }
}
