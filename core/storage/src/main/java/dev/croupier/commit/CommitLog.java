package dev.croupier.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import dev.croupier.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An output's {@code _croupier} folder at one moment. {@code commit-<n>} is a record, and an empty {@code
 * <marker>-<n>-<write-id>} says what became of it: it is then never replayed over what a user has changed since, and a
 * listing shows whose it is.
 */
final class CommitLog {
    static final String FOLDER = "_croupier";
    static final String SUCCESS = "_SUCCESS";
    private static final Pattern NAME =
            Pattern.compile("commit-(\\d{1,18})|(done|applied|adopted|questioned)-(\\d{1,18})-(\\w+)|outcome-\\w+");

    enum Marker {
        /** Carried out, and a job has come to its end with it. */
        DONE,
        /** Carried out, by a job with other work or a program that went on. One with the same work may yet come for it. */
        APPLIED,
        /** The write id is that of a later job with the same work, whose next driver must not do it again. */
        ADOPTED,
        /** A later job has failed to ask whether it should append the same rows again. */
        QUESTIONED
    }

    /** What was decided for a record that is one of several. */
    enum Outcome {
        COMMIT,
        ABORT
    }

    /** A record in its place. */
    record Entry(CommitLog log, long number, CommitRecord record) {
        boolean isCarriedOut() {
            return log.isCarriedOut(number);
        }

        boolean isDone() {
            return log.numbers(Marker.DONE).contains(number);
        }

        boolean wasQuestionedByOtherThan(String writeId) {
            List<String> askers = log.markers.stream()
                    .filter(marked -> marked.number() == number && marked.marker() == Marker.QUESTIONED)
                    .map(Marked::writeId)
                    .toList();
            return !askers.isEmpty() && !askers.contains(writeId);
        }

        void addMarker(Marker marker, String writeId) {
            String name = marker.name().toLowerCase(Locale.ROOT) + "-" + number + "-" + writeId;
            log.storage.create(log.file(name), new byte[0]);
        }

        Location file() {
            return log.file("commit-" + number);
        }
    }

    private record Marked(Marker marker, long number, String writeId) {}

    private final Storage storage;
    private final Location output;
    private final TreeMap<Long, StoredFile> records = new TreeMap<>();
    private final List<Marked> markers = new ArrayList<>();
    private final Set<Location> outcomes = new HashSet<>();

    CommitLog(Storage storage, Location output) {
        this.storage = storage;
        this.output = output;
        for (StoredFile file :
                storage.list(output.child(FOLDER), path -> NAME.matcher(path).matches())) {
            Matcher name = NAME.matcher(file.location().name());
            if (name.matches() && name.group(1) != null) {
                records.put(Long.valueOf(name.group(1)), file);
            } else if (name.group(2) != null) {
                Marker marker = Marker.valueOf(name.group(2).toUpperCase(Locale.ROOT));
                markers.add(new Marked(marker, Long.parseLong(name.group(3)), name.group(4)));
            } else {
                outcomes.add(file.location());
            }
        }
    }

    Storage storage() {
        return storage;
    }

    Location output() {
        return output;
    }

    CommitLog refresh() {
        return new CommitLog(storage, output);
    }

    /** Differs between two moments if a commit began in between. */
    Optional<StoredFile> lastRecord() {
        return Optional.ofNullable(records.get(last()));
    }

    /** The last record, if it has been neither carried out nor aborted. */
    Optional<Entry> pending() {
        return isCarriedOut(last()) ? Optional.empty() : entry(last()).filter(entry -> !isAborted(entry.record()));
    }

    /** The record that a job made or adopted for this output. One that is pending may still be aborted. */
    Optional<Entry> find(String writeId) {
        return markers.stream()
                .filter(marked -> marked.writeId().equals(writeId) && marked.marker() != Marker.QUESTIONED)
                .findFirst()
                .flatMap(marked -> entry(marked.number()))
                .or(() -> pending().filter(entry -> entry.record().writeId().equals(writeId)));
    }

    /** The records that no job has come to its end with. */
    List<Entry> unclaimed() {
        Set<Long> numbers = numbers(Marker.APPLIED);
        numbers.removeAll(numbers(Marker.DONE));
        return Stream.concat(pending().stream(), numbers.stream().flatMap(number -> entry(number).stream()))
                .toList();
    }

    /** The last record that was carried out. */
    Optional<CommitRecord> latest() {
        return markers.stream()
                .map(Marked::number)
                .max(Long::compare)
                .flatMap(this::entry)
                .map(Entry::record);
    }

    /** False if another record took the next number first. */
    boolean append(CommitRecord record) {
        return storage.create(file("commit-" + (last() + 1)), record.toJson());
    }

    /** As it is now, not as it was at this log's moment. */
    Optional<Outcome> outcome(String transaction) {
        return storage.status(outcomeFile(transaction))
                .map(file -> Arrays.equals(read(file), bytes(Outcome.COMMIT)) ? Outcome.COMMIT : Outcome.ABORT);
    }

    /** The first proposal stands, and is returned. */
    Outcome propose(String transaction, Outcome outcome) {
        return storage.create(outcomeFile(transaction), bytes(outcome))
                ? outcome
                : outcome(transaction).orElseThrow();
    }

    boolean isCarriedOut(long number) {
        return markers.stream()
                .anyMatch(marked -> marked.number() == number
                        && (marked.marker() == Marker.DONE || marked.marker() == Marker.APPLIED));
    }

    private boolean isAborted(CommitRecord record) {
        return record.transaction()
                .map(CommitRecord.Transaction::id)
                .filter(id -> outcomes.contains(outcomeFile(id)))
                .flatMap(this::outcome)
                .equals(Optional.of(Outcome.ABORT));
    }

    private Set<Long> numbers(Marker marker) {
        return markers.stream()
                .filter(marked -> marked.marker() == marker)
                .map(Marked::number)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private long last() {
        return Stream.concat(records.keySet().stream(), markers.stream().map(Marked::number))
                .reduce(0L, Math::max);
    }

    private Optional<Entry> entry(long number) {
        return Optional.ofNullable(records.get(number))
                .map(file -> new Entry(this, number, CommitRecord.parse(read(file), file.location())));
    }

    private Location outcomeFile(String transaction) {
        return file("outcome-" + transaction);
    }

    private Location file(String name) {
        return output.child(FOLDER + "/" + name);
    }

    private static byte[] bytes(Outcome outcome) {
        return outcome.name().toLowerCase(Locale.ROOT).getBytes(UTF_8);
    }

    private byte[] read(StoredFile file) {
        try (InputStream in = storage.read(file, 0, file.size())) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file.location() + ": " + e, e);
        }
    }
}
