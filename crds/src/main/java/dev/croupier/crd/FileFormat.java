package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The formats of the files that steps read and write. */
public enum FileFormat {
    @JsonProperty("csv")
    CSV("csv"),
    @JsonProperty("json")
    JSON("json"),
    @JsonProperty("parquet")
    PARQUET("parquet"),
    @JsonProperty("text")
    TEXT("text");

    private final String spelling;

    FileFormat(String spelling) {
        this.spelling = spelling;
    }

    /** As a job file spells it. */
    @Override
    public String toString() {
        return spelling;
    }
}
