package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The progress of one stage. */
public record StageStatus(
        @JsonPropertyDescription("The stage's number within the job.")
        int id,

        @JsonPropertyDescription("The steps that the stage runs.")
        String name,

        @JsonPropertyDescription("The stages whose output it reads.")
        List<Integer> parents,

        @JsonPropertyDescription("Waiting, Running, Succeeded or Failed. Skipped if its outputs were there already, and"
                + " Cancelled if its action ended first, as it does when the driver is replaced.")
        String state,

        @JsonPropertyDescription("Counts of its tasks.") Tasks tasks,

        @JsonPropertyDescription("The pods that have run its tasks.") @Nullable
        Executors executors,

        @JsonPropertyDescription(
                "The records that its tasks read from storage and, once it has succeeded, all that its parents wrote.")
        long recordsIn,

        @JsonPropertyDescription("The bytes that its tasks read.")
        long bytesIn,

        @JsonPropertyDescription("The part of bytesIn that came from shuffle servers, over gRPC.")
        long remoteBytes,

        @JsonPropertyDescription("The records that its tasks wrote.")
        long recordsOut,

        @JsonPropertyDescription("The bytes that its tasks wrote.")
        long bytesOut,

        @JsonPropertyDescription("The bytes that its tasks put on disk for want of memory.")
        long spillBytes,

        @JsonPropertyDescription("The milliseconds that its median task took.") @Nullable
        Long medianTaskMillis,

        @JsonPropertyDescription("The milliseconds that its longest task took.") @Nullable
        Long longestTaskMillis,

        @JsonPropertyDescription("When it started.") @Nullable
        String startTime,

        @JsonPropertyDescription("When it ended.") @Nullable String completionTime,

        @JsonPropertyDescription(
                "Names what it computes, so that it keeps its id and counts when the operator restarts.")
        @Nullable
        String key,

        @JsonPropertyDescription("What the planner chose for it, in a sentence each.") @Nullable
        List<String> choices,

        @JsonPropertyDescription("The rows that each of its steps has given so far, in order.") @Nullable
        List<StepRows> steps) {

    /** The rows that have left a step within a stage. */
    public record StepRows(
            @JsonPropertyDescription("The step or the table.")
            String step,

            @JsonPropertyDescription("The rows that it gave.")
            long rows) {}

    /** Counts of the executors that have run a stage's tasks. */
    public record Executors(
            @JsonPropertyDescription("Those whose first task was of this stage.")
            int launched,

            @JsonPropertyDescription("Those that had run another stage before.")
            int borrowed) {}

    /** Counts of a stage's tasks. */
    public record Tasks(
            @JsonPropertyDescription("One for each partition.")
            int total,

            @JsonPropertyDescription("The tasks whose output counts.")
            int succeeded,

            @JsonPropertyDescription("The attempts that run now.")
            int running,

            @JsonPropertyDescription("The attempts that failed.")
            int failed,

            @JsonPropertyDescription("The attempts ever launched.")
            int attempts) {}
}
