package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What a schedule does when a run is due and an earlier one has not finished. */
public enum ConcurrencyPolicy {
    @JsonProperty("Allow")
    ALLOW,
    @JsonProperty("Forbid")
    FORBID,
    @JsonProperty("Replace")
    REPLACE
}
