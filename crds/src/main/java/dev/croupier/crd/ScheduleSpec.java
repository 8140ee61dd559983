package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** When a {@link ScheduledShuffleJob} runs, and what. */
@ValidationRule(
        value = "self.schedule.matches(r'^\\s*(@[A-Za-z]+|([-*?,/0-9A-Za-z]+\\s+){4}[-*?,/0-9A-Za-z]+)\\s*$')",
        message = "a schedule has five fields, as in '30 2 * * *', or is a word like @daily."
                + " Its time zone goes in timeZone")
public record ScheduleSpec(
        @JsonPropertyDescription("Five cron fields: minute, hour, day of the month, month and day of the week. Or"
                + " @hourly, @daily, @weekly, @monthly or @yearly.")
        @Required
        @Size(max = 512)
        String schedule,

        @JsonPropertyDescription("The schedule's time zone, such as Europe/Paris. UTC by default.")
        @Size(min = 1, max = 64)
        @Nullable
        String timeZone,

        @JsonPropertyDescription("What to do when a run is due and an earlier one has not finished: Forbid the new"
                + " one until then (the default), Allow both, or Replace the old one.")
        @Nullable
        ConcurrencyPolicy concurrencyPolicy,

        @JsonPropertyDescription("Whether to create no more jobs. Those that exist go on. False by default.") @Nullable
        Boolean suspend,

        @JsonPropertyDescription("How late a run may start before it is skipped. No limit by default.")
        @Min(1)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer startingDeadlineSeconds,

        @JsonPropertyDescription("How many complete jobs to keep. 3 by default.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer successfulJobsHistoryLimit,

        @JsonPropertyDescription("How many failed jobs to keep. 1 by default.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer failedJobsHistoryLimit,

        @JsonPropertyDescription("The job of each run. A change applies to later runs.") @Required
        JobTemplate jobTemplate) {

    /** What each run's job is made from. */
    public record JobTemplate(
            @JsonPropertyDescription("For the ShuffleJob itself. Its pods take theirs from spec.pod.") @Nullable
            Metadata metadata,

            @JsonPropertyDescription(
                    "A ShuffleJob's spec. Each run sets the parameters scheduledTime and scheduledDate.")
            @Required
            ShuffleJobSpec spec) {}

    /** The part of a job's metadata that a template may set. */
    public record Metadata(
            @JsonPropertyDescription("Each job's labels.") @Nullable
            Map<String, String> labels,

            @JsonPropertyDescription("Each job's annotations.") @Nullable
            Map<String, String> annotations) {}
}
