package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The kinds of join, which mean what they do in SQL. */
public enum JoinType {
    @JsonProperty("inner")
    INNER("inner"),
    @JsonProperty("left")
    LEFT("left"),
    @JsonProperty("right")
    RIGHT("right"),
    @JsonProperty("full")
    FULL("full"),
    @JsonProperty("semi")
    SEMI("semi"),
    @JsonProperty("anti")
    ANTI("anti"),
    @JsonProperty("cross")
    CROSS("cross");

    private final String spelling;

    JoinType(String spelling) {
        this.spelling = spelling;
    }

    /** As a job file spells it. */
    @Override
    public String toString() {
        return spelling;
    }
}
