package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether a shuffle volume belongs to one node, or can be mounted on any. */
public enum AccessMode {
    @JsonProperty("ReadWriteOnce")
    READ_WRITE_ONCE("ReadWriteOnce"),
    @JsonProperty("ReadWriteMany")
    READ_WRITE_MANY("ReadWriteMany");

    private final String spelling;

    AccessMode(String spelling) {
        this.spelling = spelling;
    }

    /** As a job file spells it. */
    @Override
    public String toString() {
        return spelling;
    }
}
