package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The kinds of join, which mean what they do in SQL. */
public enum JoinType {
    @JsonProperty("inner")
    INNER,
    @JsonProperty("left")
    LEFT,
    @JsonProperty("right")
    RIGHT,
    @JsonProperty("full")
    FULL,
    @JsonProperty("semi")
    SEMI,
    @JsonProperty("anti")
    ANTI,
    @JsonProperty("cross")
    CROSS
}
