package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether a shuffle volume belongs to one node, or can be mounted on any. */
public enum AccessMode {
    @JsonProperty("ReadWriteOnce")
    READ_WRITE_ONCE,
    @JsonProperty("ReadWriteMany")
    READ_WRITE_MANY
}
