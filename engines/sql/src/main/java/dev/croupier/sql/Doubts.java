package dev.croupier.sql;

import dev.croupier.crd.Step;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.read.Source;
import dev.croupier.sql.task.StepLabel;
import dev.croupier.sql.verbs.Read;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Refuses a job for all the columns that it uses and that its files leave unclear, in one failure. */
final class Doubts {
    private record Use(Source source, Set<String> columns) {}

    private Doubts() {}

    /** Takes the columns that the job needs of each node. */
    static void refuse(Iterable<StepNode> nodes, Function<StepNode, Set<String>> needed) {
        describe(nodes, needed).ifPresent(doubts -> {
            throw JobFailure.badData(doubts);
        });
    }

    /**
     * An unclear column is VARCHAR while the steps are checked, which may be why one of them was refused.
     *
     * @param nodes those of the steps that passed
     */
    static JobFailure explain(JobFailure failure, Iterable<StepNode> nodes, List<Step> steps) {
        String message = String.valueOf(failure.getMessage());
        if (failure.reason() != FailureReason.INVALID_JOB) {
            return failure;
        }
        String text = steps.stream()
                .filter(step -> step != null && step.read() == null)
                .map(Step::toString)
                .collect(Collectors.joining(" "));
        Function<StepNode, Set<String>> named = node -> node.schema().names().stream()
                .filter(name -> name.equals(Source.NO_COLUMN) || (message.contains("VARCHAR") && mentions(text, name)))
                .collect(Collectors.toSet());
        return describe(nodes, named)
                .map(doubts -> JobFailure.badData(
                        doubts + "\nAs it is, " + message.lines().findFirst().orElse("")))
                .orElse(failure);
    }

    private static boolean mentions(String text, String name) {
        return Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(name) + "(?!\\w|=null)")
                .matcher(text)
                .find();
    }

    private static Optional<String> describe(Iterable<StepNode> nodes, Function<StepNode, Set<String>> needed) {
        Map<StepLabel, Use> reads = new TreeMap<>(Comparator.comparingInt(StepLabel::number));
        for (StepNode node : nodes) {
            if (node.verb() instanceof Read read) {
                reads.computeIfAbsent(node.step(), step -> new Use(read.source(), new HashSet<>()))
                        .columns()
                        .addAll(needed.apply(node));
            }
        }
        return reads.entrySet().stream()
                .flatMap(read -> read.getValue().source().doubts(read.getValue().columns()).stream()
                        .map(doubts -> read.getKey() + ": " + doubts))
                .reduce((some, more) -> some + "\n" + more);
    }
}
