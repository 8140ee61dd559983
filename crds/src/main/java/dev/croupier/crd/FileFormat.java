package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The formats of the files and tables that steps read and write. */
public enum FileFormat {
    @JsonProperty("csv")
    CSV,
    @JsonProperty("json")
    JSON,
    @JsonProperty("parquet")
    PARQUET,
    @JsonProperty("text")
    TEXT,
    @JsonProperty("iceberg")
    ICEBERG,
    @JsonProperty("delta")
    DELTA;

    /** Whether a log says which of the files count. */
    public boolean isTable() {
        return this == ICEBERG || this == DELTA;
    }
}
