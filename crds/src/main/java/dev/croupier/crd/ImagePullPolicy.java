package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** When a node pulls the image, as for any container. */
public enum ImagePullPolicy {
    @JsonProperty("Always")
    ALWAYS,
    @JsonProperty("IfNotPresent")
    IF_NOT_PRESENT,
    @JsonProperty("Never")
    NEVER
}
