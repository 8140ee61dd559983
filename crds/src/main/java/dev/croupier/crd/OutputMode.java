package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What a write does about data that is already at its path. */
public enum OutputMode {
    @JsonProperty("error")
    ERROR("error"),
    @JsonProperty("overwrite")
    OVERWRITE("overwrite"),
    @JsonProperty("overwritePartitions")
    OVERWRITE_PARTITIONS("overwritePartitions"),
    @JsonProperty("append")
    APPEND("append");

    private final String spelling;

    OutputMode(String spelling) {
        this.spelling = spelling;
    }

    /** As a job file spells it. */
    @Override
    public String toString() {
        return spelling;
    }
}
