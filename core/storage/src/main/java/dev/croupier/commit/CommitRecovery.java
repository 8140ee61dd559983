package dev.croupier.commit;

import dev.croupier.commit.CommitLog.Entry;
import dev.croupier.commit.CommitLog.Outcome;
import dev.croupier.failure.JobFailure;
import dev.croupier.failure.StorageUnreachable;
import dev.croupier.storage.Directories;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import dev.croupier.storage.StoredFile;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/**
 * Takes pending records to their end. Any driver may, at any time and beside any other: each step can be repeated, so
 * one that takes over starts from the top.
 */
record CommitRecovery(Function<Location, Storage> storages) {

    /** Ends another job's pending record, and those that it commits with, as far as this job can write them. */
    void recover(CommitLog log) {
        log.pending().ifPresent(pending -> {
            List<Entry> committed =
                    withPartners(pending).stream().filter(this::isCommitted).toList();
            rollForward(committed);
            committed.forEach(entry ->
                    entry.addMarker(CommitLog.Marker.APPLIED, entry.record().writeId()));
        });
    }

    /**
     * Whether a record counts. One that stands alone always does. One of several does if the outcome at the first
     * output says so, and is aborted there if its driver has not got so far. The answer is copied beside the record,
     * which then no longer depends on another folder.
     */
    boolean isCommitted(Entry entry) {
        if (entry.isCarriedOut() || entry.record().transaction().isEmpty()) {
            return true;
        }
        CommitRecord.Transaction transaction = entry.record().transaction().get();
        CommitLog log = entry.log();
        return log.outcome(transaction.id()).orElseGet(() -> log.propose(transaction.id(), decide(entry, transaction)))
                == Outcome.COMMIT;
    }

    /** Puts the files of committed records in place. While any output is half done, none of the old ones looks whole. */
    void rollForward(List<Entry> entries) {
        try {
            entries.forEach(CommitRecovery::checkNothingLost);
            entries.forEach(entry -> entry.log().storage().delete(List.of(success(entry.log()))));
            entries.forEach(CommitRecovery::replaceFiles);
            entries.forEach(entry -> entry.log().storage().create(success(entry.log()), new byte[0]));
            entries.forEach(CommitRecovery::removeStaging);
        } catch (JobFailure | UncheckedIOException e) {
            // While this driver stalled, others may have completed a record and then replaced its files.
            List<Entry> left = new ArrayList<>();
            for (Entry entry : entries) {
                CommitLog now = entry.log().refresh();
                if (now.isCarriedOut(entry.number())) {
                    recover(now);
                    now.storage().create(success(now), new byte[0]);
                } else {
                    left.add(entry);
                }
            }
            if (left.size() == entries.size()) {
                throw e;
            }
            rollForward(left);
        }
    }

    private Outcome decide(Entry entry, CommitRecord.Transaction transaction) {
        String first = transaction.outputs().get(0);
        String obstacle = "it has no record of that";
        try {
            CommitLog log = logAt(entry, first);
            Optional<Outcome> outcome = log.outcome(transaction.id())
                    .or(() -> pendingIn(log, transaction).map(open -> log.propose(transaction.id(), Outcome.ABORT)));
            if (outcome.isPresent()) {
                return outcome.get();
            }
        } catch (JobFailure e) {
            obstacle = String.valueOf(e.getMessage());
        }
        throw JobFailure.invalidJob("a job stopped as it committed "
                + entry.log().output() + " together with " + first
                + ", which alone can tell whether that counts, but " + obstacle + ". Run that job again, or remove "
                + entry.file() + " to keep this output as it was before");
    }

    private List<Entry> withPartners(Entry pending) {
        Map<Integer, Entry> entries = new TreeMap<>(Map.of(pending.record().output(), pending));
        pending.record().transaction().ifPresent(transaction -> {
            for (String path : transaction.outputs()) {
                try {
                    CommitLog log = logAt(pending, path);
                    log.storage().checkWritable(log.output());
                    pendingIn(log, transaction)
                            .ifPresent(
                                    entry -> entries.putIfAbsent(entry.record().output(), entry));
                } catch (JobFailure | StorageUnreachable e) {
                    LoggerFactory.getLogger(CommitRecovery.class)
                            .warn("{} stays half published until a job writes there: {}", path, e.getMessage());
                }
            }
        });
        return List.copyOf(entries.values());
    }

    private CommitLog logAt(Entry seenFrom, String path) {
        Location output = seenFrom.log().output().resolve(path);
        return new CommitLog(storages.apply(output), output);
    }

    private static Optional<Entry> pendingIn(CommitLog log, CommitRecord.Transaction transaction) {
        return log.pending()
                .filter(entry -> entry.record()
                        .transaction()
                        .filter(theirs -> theirs.id().equals(transaction.id()))
                        .isPresent());
    }

    private static void checkNothingLost(Entry entry) {
        Storage storage = entry.log().storage();
        Location output = entry.log().output();
        String writeId = entry.record().writeId();
        Set<Location> staged =
                storage.list(output.child(CommitLog.FOLDER), path -> Staging.belongsTo(path, writeId)).stream()
                        .map(StoredFile::location)
                        .collect(Collectors.toSet());
        for (CommitRecord.Addition file : entry.record().add()) {
            Location source = output.child(file.staged());
            if (!staged.contains(source)
                    && storage.status(source).isEmpty()
                    && storage.status(output.child(file.path())).isEmpty()) {
                throw JobFailure.invalidJob("the last write to " + output + " cannot be completed, as " + source
                        + " is gone, and the folder may hold old and new parts. Remove " + entry.file()
                        + ", then overwrite the output or put its files right");
            }
        }
    }

    private static void replaceFiles(Entry entry) {
        Storage storage = entry.log().storage();
        Location output = entry.log().output();
        Map<Location, Location> moves = new LinkedHashMap<>();
        entry.record().add().forEach(file -> moves.put(output.child(file.staged()), output.child(file.path())));
        List<Location> deletions =
                entry.record().delete().stream().map(output::child).toList();
        storage.move(moves);
        storage.delete(deletions);
        Directories.deleteEmpty(
                storage,
                deletions.stream()
                        .flatMap(file -> file.parent().andAbove().takeWhile(folder -> !folder.equals(output)))
                        .distinct()
                        .toList());
    }

    private static void removeStaging(Entry entry) {
        CommitLog log = entry.log();
        entry.record().abandoned().forEach(name -> new Staging(log.output(), name).remove(log.storage()));
        Staging.removeAll(log.storage(), log.output(), entry.record().writeId());
    }

    private static Location success(CommitLog log) {
        return log.output().child(CommitLog.SUCCESS);
    }
}
