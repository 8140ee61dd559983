package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The formats of the files that steps read and write. */
public enum FileFormat {
    @JsonProperty("csv")
    CSV,
    @JsonProperty("json")
    JSON,
    @JsonProperty("parquet")
    PARQUET,
    @JsonProperty("text")
    TEXT
}
