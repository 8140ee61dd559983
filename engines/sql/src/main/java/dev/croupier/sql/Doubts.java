package dev.croupier.sql;

import dev.croupier.crd.Step;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.read.Source;
import dev.croupier.planner.algebra.QueryPlan;
import dev.croupier.planner.task.StepLabel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Refuses a job for all the columns that it uses and that its files leave unclear, in one failure. */
final class Doubts {
    private Doubts() {}

    static void refuse(Map<StepLabel, Source> reads, QueryPlan plan) {
        Function<Source, Set<String>> needed = source -> SourceTable.uses(source, plan).stream()
                .flatMap(scan -> scan.columns().values().stream())
                .collect(Collectors.toSet());
        describe(reads, needed).ifPresent(doubts -> {
            throw JobFailure.badData(doubts);
        });
    }

    /**
     * An unclear column is VARCHAR while the steps are checked, which may be why one of them was refused.
     *
     * @param reads those that have been opened
     */
    static JobFailure explain(JobFailure failure, Map<StepLabel, Source> reads, List<Step> steps) {
        String message = String.valueOf(failure.getMessage());
        if (failure.reason() != FailureReason.INVALID_JOB) {
            return failure;
        }
        String text = steps.stream()
                .filter(step -> step != null && step.read() == null)
                .map(Step::toString)
                .collect(Collectors.joining(" "));
        Function<Source, Set<String>> named = source -> source.schema().names().stream()
                .filter(name -> name.equals(Source.NO_COLUMN) || (message.contains("VARCHAR") && mentions(text, name)))
                .collect(Collectors.toSet());
        return describe(reads, named)
                .map(doubts -> JobFailure.badData(
                        doubts + "\nAs it is, " + message.lines().findFirst().orElse("")))
                .orElse(failure);
    }

    private static boolean mentions(String text, String name) {
        return Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(name) + "(?!\\w|=null)")
                .matcher(text)
                .find();
    }

    private static Optional<String> describe(Map<StepLabel, Source> reads, Function<Source, Set<String>> needed) {
        return reads.entrySet().stream()
                .flatMap(read -> read.getValue().doubts(needed.apply(read.getValue())).stream()
                        .map(doubts -> read.getKey() + ": " + doubts))
                .reduce((some, more) -> some + "\n" + more);
    }
}
