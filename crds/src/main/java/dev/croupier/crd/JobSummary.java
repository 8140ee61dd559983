package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** A job in five words, as {@code kubectl get} prints it. */
public record JobSummary(
        @JsonPropertyDescription("Running, Complete, Failed, or the reason why the job waits.")
        String state,

        @JsonPropertyDescription("Stages done, of those known: 1/2.")
        String stages,

        @JsonPropertyDescription("Tasks done, of those known: 6/7.")
        String tasks,

        @JsonPropertyDescription("The size of the map output: 41Mi.")
        String shuffled,

        @JsonPropertyDescription("How long the job has run: 12s.")
        String duration) {}
