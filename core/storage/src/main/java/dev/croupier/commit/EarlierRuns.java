package dev.croupier.commit;

import dev.croupier.commit.CommitLog.Entry;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds what earlier runs have committed at some outputs: another driver of this job, or a job with the same work. Logs are
 * given in the order of the outputs.
 *
 * @param work this job's {@link Work#digest}
 */
record EarlierRuns(JobOutputs job, List<OutputCommitter> outputs, Optional<String> work, CommitRecovery recovery) {
    Map<OutputCommitter, Entry> entriesOf(String author, List<OutputCommitter> some, List<CommitLog> logs) {
        Map<OutputCommitter, Entry> entries = new LinkedHashMap<>();
        for (int i = 0; i < some.size(); i++) {
            OutputCommitter output = some.get(i);
            logs.get(i)
                    .find(output.writeIdOf(author))
                    .filter(recovery::isCommitted)
                    .ifPresent(entry -> entries.put(output, entry));
        }
        return entries;
    }

    /** This job if it has a record at the outputs, or the job whose record it has adopted. */
    Optional<String> ownAuthor(List<CommitLog> logs) {
        return entriesOf(job.uid(), outputs, logs).values().stream()
                .map(entry -> entry.record().job())
                .findFirst();
    }

    /**
     * A job that did this work and never got to its end. If some of its files have been replaced since, the work is done
     * again, unless that would append rows twice.
     */
    Optional<String> predecessor(List<CommitLog> logs) {
        Stream<String> unfinished = work.stream()
                .flatMap(digest -> IntStream.range(0, outputs.size())
                        .boxed()
                        .flatMap(i -> outputs.get(i).unclaimedEntries(logs.get(i), digest)))
                .map(entry -> entry.record().job());
        // A program may have been killed as it marked its saves done, which it does from the last to the first.
        return Stream.concat(unfinished, job.predecessors().stream())
                .distinct()
                .filter(author -> {
                    Set<Map.Entry<OutputCommitter, Entry>> theirs =
                            entriesOf(author, outputs, logs).entrySet();
                    theirs.removeIf(each -> !each.getValue().record().work().equals(work));
                    boolean whole = theirs.size() == outputs.size()
                            && theirs.stream().allMatch(each -> each.getKey().holdsAllOf(each.getValue()));
                    return whole
                            || theirs.stream().anyMatch(each -> each.getKey().wouldRepeat(each.getValue()));
                })
                .findFirst();
    }

    /**
     * Whether to append again cannot be known if the inputs have only been touched. So one job fails with the question, under
     * every driver that it has, and a further job is the user's answer.
     */
    void refuseDoubtfulRepeat(List<OutputCommitter> unpublished) {
        List<Entry> doubtful = new ArrayList<>();
        for (OutputCommitter output : unpublished) {
            String own = output.writeIdOf(job.uid());
            for (Entry entry : work.stream()
                    .flatMap(digest -> output.unclaimedEntries(output.log(), digest))
                    .filter(output::wouldRepeat)
                    .toList()) {
                if (entry.wasQuestionedByOtherThan(own)) {
                    entry.addMarker(CommitLog.Marker.DONE, entry.record().writeId());
                } else {
                    entry.addMarker(CommitLog.Marker.QUESTIONED, own);
                    doubtful.add(entry);
                }
            }
        }
        if (!doubtful.isEmpty()) {
            Entry first = doubtful.get(0);
            throw new JobFailure(
                    FailureReason.INPUT_CHANGED,
                    "an earlier run of this job was stopped after it had appended "
                            + first.record().rows() + " rows to " + first.log().output()
                            + ", and that write is now whole. The input files have"
                            + " the same names and sizes, but have been written since. If they hold the same rows,"
                            + " nothing is left to do. If they hold new ones, run the job once more");
        }
    }
}
