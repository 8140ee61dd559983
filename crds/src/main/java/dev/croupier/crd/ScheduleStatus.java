package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link ScheduledShuffleJob} has run, and what it will. */
public record ScheduleStatus(
        @JsonPropertyDescription("Ready, which is False while something must be mended before a job can be created.")
        @Nullable
        List<JobCondition> conditions,

        @JsonPropertyDescription("The generation of the spec that this describes.") @Nullable
        Long observedGeneration,

        @JsonPropertyDescription("The names of its unfinished jobs: the oldest 100, if there are more.") @Nullable
        List<String> active,

        @JsonPropertyDescription("The scheduled time of the last job that was created.") @Nullable
        String lastScheduleTime,

        @JsonPropertyDescription("When one of its jobs last completed.") @Nullable
        String lastSuccessfulTime,

        @JsonPropertyDescription("When the next run is due. That is in the past while runs wait or are made up.")
        @Nullable
        String nextScheduleTime) {}
