package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The version of a table that every driver of a job reads. */
public record TableStatus(
        @JsonPropertyDescription("Its path, or its name in a catalog.")
        String table,

        @JsonPropertyDescription("The Delta version or the Iceberg snapshot id, or -1 if there was none.")
        long version) {}
