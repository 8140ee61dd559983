package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** What a write does about data that is already at its path. */
public enum OutputMode {
    @JsonProperty("error")
    ERROR,
    @JsonProperty("overwrite")
    OVERWRITE,
    @JsonProperty("overwritePartitions")
    OVERWRITE_PARTITIONS,
    @JsonProperty("append")
    APPEND,
    @JsonProperty("merge")
    MERGE
}
