package dev.croupier.commit;

import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import dev.croupier.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * An output's {@code _croupier} folder at one moment. {@code commit-<n>} is a record, and {@code done-<n>-<mark>} says
 * that it was carried out: it is then never replayed over what a user has changed since, and a listing shows whose it is.
 */
final class CommitLog {
    static final String FOLDER = "_croupier";
    static final String SUCCESS = "_SUCCESS";
    private static final Pattern NAME = Pattern.compile("commit-(\\d{1,18})|done-(\\d{1,18})-(\\w+)");

    private final Storage storage;
    private final Location output;
    private final TreeMap<Long, StoredFile> records = new TreeMap<>();
    private final TreeMap<Long, String> doneMarks = new TreeMap<>();

    CommitLog(Storage storage, Location output) {
        this.storage = storage;
        this.output = output;
        for (StoredFile file :
                storage.list(output.child(FOLDER), path -> NAME.matcher(path).matches())) {
            Matcher name = NAME.matcher(file.location().name());
            if (name.matches() && name.group(1) != null) {
                records.put(Long.valueOf(name.group(1)), file);
            } else {
                doneMarks.put(Long.valueOf(name.group(2)), name.group(3));
            }
        }
    }

    boolean isFinished() {
        return last() == 0 || doneMarks.containsKey(last());
    }

    /** The last record, if its driver has not got to the end of it. */
    Optional<CommitRecord> unfinished() {
        return isFinished() ? Optional.empty() : read(last());
    }

    Optional<CommitRecord> find(String mark) {
        return doneMarks.entrySet().stream()
                .filter(done -> done.getValue().equals(mark))
                .findFirst()
                .flatMap(done -> read(done.getKey()))
                .or(() -> unfinished().filter(record -> record.mark().equals(mark)));
    }

    void completeLast() {
        unfinished().ifPresent(record -> complete(last(), record));
        String mark = doneMarks.get(last());
        if (mark != null) {
            Staging.removeAll(storage, output, mark);
        }
    }

    /** The point of no return. False if another record took the next number first. */
    boolean append(CommitRecord record) {
        return storage.create(recordFile(last() + 1), record.toJson());
    }

    private long last() {
        return Math.max(records.isEmpty() ? 0 : records.lastKey(), doneMarks.isEmpty() ? 0 : doneMarks.lastKey());
    }

    private void complete(long number, CommitRecord record) {
        try {
            checkNothingLost(number, record);
            rollForward(number, record);
        } catch (JobFailure | UncheckedIOException e) {
            // While this driver stalled, others may have completed the record and then replaced its files.
            CommitLog now = new CommitLog(storage, output);
            if (!now.doneMarks.containsKey(number)) {
                throw e;
            }
            now.completeLast();
            storage.create(output.child(SUCCESS), new byte[0]);
        }
        doneMarks.put(number, record.mark());
    }

    private void checkNothingLost(long number, CommitRecord record) {
        Set<Location> staged =
                storage.list(output.child(FOLDER), path -> Staging.belongsTo(path, record.mark())).stream()
                        .map(StoredFile::location)
                        .collect(Collectors.toSet());
        for (CommitRecord.Addition file : record.add()) {
            Location source = output.child(file.staged());
            if (!staged.contains(source)
                    && storage.status(source).isEmpty()
                    && storage.status(output.child(file.path())).isEmpty()) {
                throw JobFailure.invalidJob("the last write to " + output + " cannot be completed, as " + source
                        + " is gone, and the folder may hold old and new parts. Remove " + recordFile(number)
                        + ", then overwrite the output or put its files right");
            }
        }
    }

    private Location recordFile(long number) {
        return output.child(FOLDER + "/commit-" + number);
    }

    /** Each step can be repeated, so a driver that takes over starts from the top. */
    private void rollForward(long number, CommitRecord record) {
        Map<Location, Location> moves = new LinkedHashMap<>();
        record.add().forEach(file -> moves.put(output.child(file.staged()), output.child(file.path())));
        List<Location> deletions = record.delete().stream().map(output::child).toList();

        storage.delete(List.of(output.child(SUCCESS)));
        storage.move(moves);
        storage.delete(deletions);
        storage.deleteEmptyFolders(deletions.stream()
                .flatMap(file -> file.parent().andAbove().takeWhile(folder -> !folder.equals(output)))
                .distinct()
                .toList());
        storage.create(output.child(SUCCESS), new byte[0]);
        record.abandoned().forEach(name -> new Staging(output, name).remove(storage));
        storage.create(output.child(FOLDER + "/done-" + number + "-" + record.mark()), new byte[0]);
    }

    private Optional<CommitRecord> read(long number) {
        return Optional.ofNullable(records.get(number)).map(file -> {
            try (InputStream in = storage.read(file, 0, file.size())) {
                return CommitRecord.parse(in.readAllBytes(), file.location());
            } catch (IOException e) {
                throw new UncheckedIOException("cannot read " + file.location() + ": " + e, e);
            }
        });
    }
}
