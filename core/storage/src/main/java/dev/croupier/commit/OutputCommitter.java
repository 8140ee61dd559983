package dev.croupier.commit;

import static java.util.Objects.requireNonNull;

import dev.croupier.commit.CommitLog.Entry;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Directories;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The driver's side of one output: it checks the folder, has files staged there, and plans the record of a {@link Commit}. */
public final class OutputCommitter {
    /** From {@link #begin} until the output is published or aborted. */
    private record Open(Lease lease, AbandonedStaging abandoned, Probe probe) {}

    private final Storage storage;
    private final Location output;
    private final SaveMode mode;
    private final JobOutputs job;
    private final int outputNumber;
    private final String writeId;
    private final Staging staging;
    private final Set<Location> foldersMade = new HashSet<>();

    private @Nullable Open open;
    private @Nullable Parts parts;
    private List<String> abandoned = List.of();
    private volatile boolean begun;
    private @Nullable PublishedOutput published;

    /** A request for the record got no answer, so the record may yet appear and need the staged files. */
    private boolean inDoubt;

    OutputCommitter(JobOutputs job, Location output, SaveMode mode, int outputNumber) {
        this.job = job;
        this.storage = job.storage(output);
        this.output = output;
        this.mode = mode;
        this.outputNumber = outputNumber;
        writeId = writeIdOf(job.uid());
        staging = Staging.fresh(output, writeId);
    }

    /** Refuses a place that could hold no output, and changes nothing. */
    public void checkPlace() {
        if (mode == SaveMode.OVERWRITE && job.storages().holdsARoot(output)) {
            throw JobFailure.invalidJob("to overwrite " + output + " would empty a whole " + output.rootKind()
                    + ". Write to a folder in it, such as " + output.child("out"));
        }
        storage.checkWritable(output);
        ManagedTable.around(output, storage).ifPresent(table -> {
            throw table.refuseWrite(output);
        });
    }

    /**
     * Refuses what the folder holds, and changes nothing. While a commit is pending there, as before {@link
     * Commit#resume}, that is not known.
     *
     * @return the relative paths of the data that the new parts may come to lie beside
     */
    public List<String> checkContents() {
        if (log().pending().isPresent()) {
            return List.of();
        }
        List<String> data = checkedContents().data();
        return mode == SaveMode.OVERWRITE ? List.of() : data;
    }

    /** Empty if no job has written here, or the log has been removed. */
    public Optional<LastWrite> lastWrite() {
        return log().latest()
                .map(record -> new LastWrite(
                        record.add().stream().map(CommitRecord.Addition::path).toList(),
                        record.columns(),
                        record.options()));
    }

    /** The paths that a write added below the output, and what its {@link Parts} said, which may be nothing. */
    public record LastWrite(List<String> paths, Map<String, String> columns, Map<String, String> options) {}

    /** Whether a {@link Commit} has got to its end with this output. */
    public boolean isPublished() {
        return published != null;
    }

    public PublishedOutput published() {
        return requireNonNull(published, "it is not published");
    }

    /** Makes the staging folder. {@link Commit#publish} or {@link #abort} must follow. */
    public Staging begin() {
        if (open == null) {
            begun = true;
            foldersMade.addAll(Directories.missing(storage, output.child(CommitLog.FOLDER)));
            Probe probe = Probe.of(storage, staging);
            AbandonedStaging others = new AbandonedStaging(storage, output, writeId, job.lease());
            open = new Open(new Lease(storage, staging, job.lease()), others, probe);
        }
        return staging;
    }

    /** Says what to publish. */
    public void accept(Parts staged) {
        parts = staged;
    }

    /** Removes what this run staged and the folders made for it, unless a commit needs that. Never throws. */
    public void abort() {
        boolean leased = endLease();
        if (!begun) {
            return;
        }
        begun = false;
        Cleanup.run(output, () -> {
            Optional<Entry> own = ownEntry(log()).filter(new CommitRecovery(job::storage)::isCommitted);
            if (own.map(Entry::isCarriedOut).orElse(!inDoubt)) {
                if (leased) {
                    noteIfRemoved();
                }
                staging.remove(storage);
                Directories.deleteEmpty(storage, foldersMade);
            }
        });
    }

    CommitLog log() {
        return new CommitLog(storage, output);
    }

    String writeIdOf(String jobUid) {
        return CommitRecord.writeId(jobUid, outputNumber);
    }

    Optional<Entry> ownEntry(CommitLog log) {
        return log.find(writeId);
    }

    /** The commits of what {@linkplain Work#mayBeSame may be} this work whose own jobs never got to their end. */
    Stream<Entry> unclaimedEntries(CommitLog log, String work) {
        return log.unclaimed().stream()
                .filter(entry -> Work.mayBeSame(work, entry.record().work().orElse("")))
                .filter(entry -> entry.record().output() == outputNumber);
    }

    /** Whether all that a record adds is there, or will be once it is carried out. */
    boolean holdsAllOf(Entry entry) {
        return survivors(entry) == entry.record().add().size();
    }

    /** Whether to do a record's work again would give some of its rows twice. */
    boolean wouldRepeat(Entry entry) {
        return mode == SaveMode.APPEND && survivors(entry) > 0;
    }

    private long survivors(Entry entry) {
        Set<String> paths = Set.copyOf(Directories.entries(storage, output));
        return entry.record().add().stream()
                .filter(file -> !entry.isCarriedOut() || paths.contains(file.path()))
                .count();
    }

    void awaitAbandoned() {
        abandoned = open == null ? abandoned : open.abandoned().await();
    }

    CommitRecord plan(Optional<String> work, Optional<CommitRecord.Transaction> transaction) {
        Parts staged = requireNonNull(parts, "nothing was accepted");
        List<Staged.File> files = files(staged.results().stream());
        OutputContents contents = checkedContents();
        checkStillStaged(files);
        checkFolders(folders(files), contents);
        List<String> delete = switch (mode) {
            case ERROR, APPEND -> List.of();
            case OVERWRITE -> contents.paths();
            case OVERWRITE_PARTITIONS ->
                contents.below(folders(files(staged.results().stream().filter(result -> result.rows() > 0))));
        };
        staged.checkBeside().accept(contents.without(delete).data());
        List<String> paths = PartNames.of(files, writeId, staged.extension());
        return new CommitRecord(
                job.uid(),
                outputNumber,
                work,
                transaction,
                staged.results().stream().mapToLong(Staged::rows).sum(),
                staged.columns(),
                staged.options(),
                IntStream.range(0, files.size())
                        .mapToObj(i -> new CommitRecord.Addition(
                                staging.folder().child(files.get(i).name()).below(output),
                                paths.get(i),
                                files.get(i).bytes()))
                        .toList(),
                delete,
                abandoned,
                job.versionsFor(output));
    }

    boolean append(CommitLog log, CommitRecord record) {
        try {
            return log.append(record);
        } catch (UncheckedIOException e) {
            inDoubt |= storage.localPath(output).isEmpty();
            throw e;
        }
    }

    /** Takes a committed record, of this job or of one with the same work, for this output's result. */
    void claim(Entry entry) {
        endLease();
        if (!entry.record().writeId().equals(writeId)) {
            entry.addMarker(CommitLog.Marker.ADOPTED, writeId);
        }
        if (entry.isCarriedOut() || !entry.record().writeId().equals(writeId)) {
            Staging.removeAll(storage, output, writeId);
        }
    }

    void completed(CommitRecord record) {
        begun = false;
        published = record.published(output, job.uid());
        job.completed(output, published, record.shuffles());
    }

    private boolean endLease() {
        Open held = open;
        open = null;
        if (held != null) {
            held.lease().close();
        }
        return held != null;
    }

    private void noteIfRemoved() {
        if (!staging.isOpen(storage)) {
            job.invalidate("its staged files were removed from " + output + ", as another write does if they lie idle");
        }
    }

    private OutputContents checkedContents() {
        OutputContents contents = OutputContents.of(storage, output);
        ManagedTable.among(output, contents.paths()).findFirst().ifPresent(table -> {
            throw table.refuseWrite(output);
        });
        if (mode == SaveMode.ERROR && !contents.data().isEmpty()) {
            throw new JobFailure(
                    FailureReason.OUTPUT_EXISTS,
                    output + " already holds data, such as " + contents.data().get(0)
                            + ". Write to another path, or set mode to overwrite, overwritePartitions or append (in a program, pass a WriteMode)");
        }
        return contents;
    }

    private void checkFolders(Set<String> folders, OutputContents contents) {
        contents.inTheWayOf(folders).ifPresent(path -> {
            throw new JobFailure(
                    FailureReason.OUTPUT_EXISTS,
                    output.child(path) + " is a file or link where a partition's folder must be. Remove it");
        });
        if (requireNonNull(open, "nothing was staged").probe().ignoresCase()) {
            PartNames.checkApart(output, folders, contents.paths());
        }
    }

    /** A record that named a lost file would destroy the old output, and could never be completed. */
    private void checkStillStaged(List<Staged.File> files) {
        Map<String, Long> sizes = new HashMap<>();
        storage.list(staging.folder(), path -> true)
                .forEach(file -> sizes.put(file.location().name(), file.size()));
        noteIfRemoved();
        job.checkSound();
        for (Staged.File file : files) {
            if (sizes.getOrDefault(file.name(), -1L) != file.bytes()) {
                String message =
                        staging.folder().child(file.name()) + " was removed or changed before it was published";
                throw new UncheckedIOException(message, new IOException(message));
            }
        }
    }

    private static List<Staged.File> files(Stream<Staged> results) {
        return results.flatMap(result -> result.files().stream()).toList();
    }

    private static Set<String> folders(List<Staged.File> files) {
        return files.stream().map(Staged.File::folder).collect(Collectors.toSet());
    }
}
