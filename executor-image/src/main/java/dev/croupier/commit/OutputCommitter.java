package dev.croupier.commit;

import dev.croupier.crd.WriteMode;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import dev.croupier.storage.StorageUnreachable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The driver's side of one output. Until the commit record exists, a failure leaves the old output as it was. From
 * then on the output only rolls forward, by whichever driver comes next.
 */
public final class OutputCommitter {
    /** Half a lease apart: five minutes, and the time that the requests take to fail. */
    private static final int OUTAGE_RETRIES = 60;

    private final Storage storage;
    private final Location output;
    private final WriteMode mode;
    private final JobOutputs outputs;
    private final int outputNumber;
    private final String mark;
    private final Staging staging;

    private final Set<Location> foldersMade = new HashSet<>();

    /** Both are there from {@link #begin} until the output is published or aborted. */
    private @Nullable Lease lease;

    private @Nullable AbandonedStaging abandoned;
    private volatile boolean unsettled;

    /** A request for the record got no answer, so the record may yet appear and need the staged files. */
    private boolean inDoubt;

    OutputCommitter(JobOutputs outputs, Storage storage, Location output, WriteMode mode, int outputNumber) {
        this.outputs = outputs;
        this.storage = storage;
        this.output = output;
        this.mode = mode;
        this.outputNumber = outputNumber;
        mark = CommitRecord.mark(outputs.job(), outputNumber);
        staging = Staging.fresh(output, mark);
    }

    /**
     * Refuses an output that could not be published, and changes nothing.
     *
     * @return the relative paths of the data that the new parts may come to lie beside
     */
    public List<String> check() {
        if (mode == WriteMode.OVERWRITE && storage.holdsARoot(output)) {
            throw JobFailure.invalidJob(
                    "to overwrite " + output + " would empty a whole " + (output.isS3() ? "bucket" : "volume")
                            + ". Write to a folder in it, such as " + output.child("out"));
        }
        storage.checkWritable(output);
        CommitLog log = log();
        if (hasRecord(log) || mode == WriteMode.OVERWRITE) {
            return List.of();
        }
        Contents now = Contents.of(storage, output);
        Contents contents = log.unfinished().map(now::after).orElse(now);
        checkMode(contents);
        return contents.data();
    }

    /** Whether a driver of this job has made the record. If so, {@link #finishEarlier} is all that is left to do. */
    public boolean isPublished() {
        return hasRecord(log());
    }

    public PublishedOutput finishEarlier() {
        return completeAndFindOwn(log()).orElseThrow(() -> new IllegalStateException(output + " is not published"));
    }

    /** Makes the staging folder. {@link #publish} or {@link #abort} must follow. */
    public Staging begin() {
        if (lease == null) {
            unsettled = true;
            log().completeLast();
            foldersMade.addAll(storage.missingFolders(output.child(CommitLog.FOLDER)));
            abandoned = new AbandonedStaging(storage, output, mark, outputs.lease());
            lease = new Lease(storage, staging, outputs.lease());
        }
        return staging;
    }

    /**
     * Publishes the accepted attempts' files, numbered in this order within each folder. An attempt with no rows
     * replaces no partition. It waits out a short outage of the store, which would otherwise cost all the tasks.
     */
    public PublishedOutput publish(List<Staged> results, String extension) {
        outputs.gate().enter();
        for (int outages = 0; ; outages++) {
            try {
                return publishOnce(results, extension);
            } catch (StorageUnreachable e) {
                if (outages == OUTAGE_RETRIES) {
                    throw e;
                }
                LoggerFactory.getLogger(OutputCommitter.class).warn("Trying again: {}", e.getMessage());
                try {
                    Thread.sleep(outputs.lease().dividedBy(2).toMillis());
                } catch (InterruptedException interrupt) {
                    Thread.currentThread().interrupt();
                    throw e;
                }
            }
        }
    }

    private PublishedOutput publishOnce(List<Staged> results, String extension) {
        List<String> others =
                Objects.requireNonNull(abandoned, "nothing was staged").await();
        while (true) {
            CommitLog log = log();
            Optional<PublishedOutput> published = completeAndFindOwn(log);
            if (published.isPresent()) {
                return published.get();
            }
            try {
                append(log, plan(results, extension, others));
            } catch (JobFailure | UncheckedIOException | RunAgain e) {

                // What stood in the way may be the work of another driver of this job.
                if (!isPublished()) {
                    throw e;
                }
            }
        }
    }

    /** Removes what this run staged and the folders made for it, unless the record exists. Never throws. */
    public void abort() {
        boolean begun = endLease();
        unsettled = false;
        Cleanup.run(output, () -> {
            if (isPublished()) {
                finishEarlier();
            } else if (!inDoubt) {
                if (begun) {
                    noteIfRemoved();
                }
                staging.remove(storage);
                storage.deleteEmptyFolders(foldersMade);
            }
        });
    }

    boolean isUnsettled() {
        return unsettled;
    }

    private void append(CommitLog log, CommitRecord record) {
        try {
            log.append(record);
        } catch (UncheckedIOException e) {
            inDoubt |= output.isS3();
            throw e;
        }
    }

    private boolean endLease() {
        Lease held = lease;
        lease = null;
        if (held != null) {
            held.close();
        }
        return held != null;
    }

    private void noteIfRemoved() {
        if (!staging.isOpen(storage)) {
            outputs.spoil("its staged files were removed from " + output + ", as another write does if they lie idle");
        }
    }

    private boolean hasRecord(CommitLog log) {
        Optional<CommitRecord> own = log.find(mark);
        own.ifPresent(record -> {
            outputs.recorded(output, record);
            unsettled = true;
        });
        return own.isPresent();
    }

    private CommitLog log() {
        return new CommitLog(storage, output);
    }

    private Optional<PublishedOutput> completeAndFindOwn(CommitLog log) {
        log.completeLast();
        Optional<CommitRecord> own = log.find(mark);
        if (own.isEmpty()) {
            return Optional.empty();
        }
        PublishedOutput published = outputs.completed(output, own.get());
        endLease();
        Staging.removeAll(storage, output, mark);
        unsettled = false;
        return Optional.of(published);
    }

    private CommitRecord plan(List<Staged> results, String extension, List<String> others) {
        Contents contents = Contents.of(storage, output);
        checkMode(contents);
        List<Staged.File> files = files(results.stream());
        checkStillStaged(files);
        contents.inTheWayOf(folders(files)).ifPresent(path -> {
            throw new JobFailure(
                    JobFailure.Reason.OUTPUT_EXISTS,
                    output.child(path) + " is a file or link where a partition's folder must be. Remove it");
        });
        List<String> delete = switch (mode) {
            case ERROR, APPEND -> List.of();
            case OVERWRITE -> contents.paths();
            case OVERWRITE_PARTITIONS ->
                contents.below(folders(files(results.stream().filter(result -> result.rows() > 0))));
        };
        long rows = results.stream().mapToLong(Staged::rows).sum();
        return new CommitRecord(
                outputs.job(),
                outputNumber,
                rows,
                number(files, extension),
                delete,
                others,
                outputs.versionsFor(output));
    }

    private List<CommitRecord.Addition> number(List<Staged.File> files, String extension) {
        // All numbers are of one width, or name order would not be number order.
        String format = "part-%0" + Math.max(5, String.valueOf(files.size() - 1).length()) + "d-%s%s";
        Map<String, Integer> counts = new HashMap<>();
        List<CommitRecord.Addition> additions = new ArrayList<>();
        for (Staged.File file : files) {
            int number = counts.merge(file.folder(), 1, Integer::sum) - 1;
            additions.add(new CommitRecord.Addition(
                    staging.folder().child(file.name()).below(output),
                    file.folder() + String.format(Locale.ROOT, format, number, mark, extension),
                    file.bytes()));
        }
        return additions;
    }

    private void checkMode(Contents contents) {
        if (mode == WriteMode.ERROR && !contents.data().isEmpty()) {
            throw new JobFailure(
                    JobFailure.Reason.OUTPUT_EXISTS,
                    output + " already holds data, such as " + contents.data().get(0)
                            + ". Write to another path, or set mode to overwrite, overwritePartitions or append (in a program, pass a WriteMode)");
        }
    }

    /** A record that named a lost file would destroy the old output, and could never be completed. */
    private void checkStillStaged(List<Staged.File> files) {
        Map<String, Long> sizes = new HashMap<>();
        storage.list(staging.folder(), path -> true)
                .forEach(file -> sizes.put(file.location().name(), file.size()));
        noteIfRemoved();
        outputs.checkSound();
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
