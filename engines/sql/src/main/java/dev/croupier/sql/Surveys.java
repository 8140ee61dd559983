package dev.croupier.sql;

import static java.util.Objects.requireNonNull;

import dev.croupier.duckdb.Session;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.read.Condition;
import dev.croupier.files.read.Source;
import dev.croupier.files.read.SurveyCode;
import dev.croupier.files.rows.Outgrown;
import dev.croupier.files.rows.Survey;
import dev.croupier.lineage.Actions;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Dependency;
import dev.croupier.planner.task.StepLabel;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has tasks look at all the rows of a read whose first rows proved too few, and keeps what they find for the next plan.
 * A read is surveyed at most once, which bounds the number of plans.
 */
final class Surveys {
    private static final Pattern UNKNOWN_NAME =
            Pattern.compile("(?i)not found|not find|no column|not have a column|there is no |not a struct");

    private final Actions actions;
    private final Session session;
    private final Map<StepLabel, Source> sources = new LinkedHashMap<>();
    private final Map<StepLabel, List<Survey>> findings = new HashMap<>();

    Surveys(Actions actions, Session session) {
        this.actions = actions;
        this.session = session;
    }

    /** Takes note of a read that has just been opened, and tells it what is known of its rows. */
    void inform(StepLabel step, Source source) {
        sources.put(step, source);
        List<Survey> found = findings.get(step);
        if (found != null) {
            source.learn(found, session);
        }
    }

    /** Whether the plan may yet be given up for another. */
    boolean mayBeNeeded() {
        return sources.values().stream().anyMatch(Source::isProvisional);
    }

    /** Surveys the reads whose later rows may hold the key, or show the type, that a step was refused for lack of. */
    private boolean mayMendCheck(JobFailure failure) {
        String message = String.valueOf(failure.getMessage());
        boolean invalid = failure.reason() == FailureReason.INVALID_JOB;
        boolean name = invalid && UNKNOWN_NAME.matcher(message).find();
        boolean type = (invalid || failure.reason() == FailureReason.OUTPUT_EXISTS) && message.contains("VARCHAR");
        List<StepLabel> suspects = pending()
                .filter(read -> (name && read.getValue().mayLackColumns())
                        || (type && read.getValue().mayLackTypes()))
                .map(Map.Entry::getKey)
                .toList();
        suspects.forEach(step -> survey(step, List.of(List.of())));
        return !suspects.isEmpty();
    }

    /**
     * Surveys the reads whose first rows may be why the job failed, and says whether there were any.
     *
     * @param uses the conditions by which each use of a source leaves files out
     */
    boolean mayMend(RuntimeException failure, Function<Source, List<List<Condition>>> uses) {
        if (failure instanceof JobFailure refusal && mayMendCheck(refusal)) {
            return true;
        }
        List<Map.Entry<StepLabel, Source>> outgrown = pending()
                .filter(read -> Outgrown.isReportedBy(failure))
                .filter(read -> String.valueOf(failure.getMessage()).contains(read.getKey() + ": "))
                .toList();
        outgrown.forEach(read -> survey(read.getKey(), uses.apply(read.getValue())));
        return !outgrown.isEmpty();
    }

    private Stream<Map.Entry<StepLabel, Source>> pending() {
        return sources.entrySet().stream()
                .filter(read -> read.getValue().isProvisional() && !findings.containsKey(read.getKey()));
    }

    private void survey(StepLabel step, List<List<Condition>> uses) {
        SurveyCode code = requireNonNull(sources.get(step)).survey(session, uses);
        List<Integer> all = IntStream.range(0, code.partitions()).boxed().toList();
        findings.put(step, actions.run(new AllRows(step.place(), code.partitions()), all, code));
    }

    private record AllRows(String callSite, int partitions) implements Dataset {
        @Override
        public String name() {
            return "infer";
        }

        @Override
        public List<Dependency> dependencies() {
            return List.of();
        }

        @Override
        public List<String> choices() {
            return List.of(callSite + " infers its columns from all rows, since the first did not show them all;"
                    + " the job is then planned again");
        }
    }
}
