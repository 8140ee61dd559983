package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** When a node pulls the image, as for any container. */
public enum ImagePullPolicy {
    @JsonProperty("Always")
    ALWAYS("Always"),
    @JsonProperty("IfNotPresent")
    IF_NOT_PRESENT("IfNotPresent"),
    @JsonProperty("Never")
    NEVER("Never");

    private final String spelling;

    ImagePullPolicy(String spelling) {
        this.spelling = spelling;
    }

    /** As a job file spells it. */
    @Override
    public String toString() {
        return spelling;
    }
}
