package dev.croupier.commit;

import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.failure.StorageUnreachable;
import dev.croupier.storage.Found;
import dev.croupier.storage.Hive;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import dev.croupier.storage.Storages;
import dev.croupier.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A reader's side of the commit protocol: it lists the files of a read's paths, and sees to it that they are one whole
 * version of each output among them, and no part of another system's table.
 */
public final class InputLister {
    private static final int ATTEMPTS = 4;

    /** What a folder at or above a path is. */
    private record Folder(Location location, Optional<ManagedTable> table, boolean mayBeOutput) {}

    private final JobOutputs job;
    private final Map<Location, Folder> folders = new HashMap<>();

    InputLister(JobOutputs job) {
        this.job = job;
    }

    /** What each path stands for, as {@link Storages#find} has it. */
    public List<List<StoredFile>> list(List<String> paths) {
        return list(paths, path -> false);
    }

    /** The files at a path that the job itself replaces are no part of its {@link Work}, since a second run finds others there. */
    public List<List<StoredFile>> list(List<String> paths, Predicate<String> isReplaced) {
        try {
            List<List<StoredFile>> files = listAtRest(paths);
            IntStream.range(0, paths.size())
                    .filter(i -> !isReplaced.test(paths.get(i)))
                    .forEach(i -> job.work().read(files.get(i)));
            return files;
        } catch (StorageUnreachable e) {
            throw e.asInvalidJob();
        }
    }

    /** Listings take time, and are whole only if the same finished commit was the last before them and after them. */
    private List<List<StoredFile>> listAtRest(List<String> paths) {
        Set<Location> outputs = new LinkedHashSet<>();
        paths.forEach(path -> outputs.addAll(outputsAround(path)));
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            List<Optional<StoredFile>> before = lastCommits(outputs);
            List<Found> found = paths.stream().map(this::find).toList();
            boolean discovered = outputs.addAll(
                    found.stream().flatMap(InputLister::outputsOf).toList());
            if (!discovered && lastCommits(outputs).equals(before)) {
                return found.stream().map(Found::files).toList();
            }
        }
        throw new JobFailure(
                FailureReason.INPUT_CHANGED,
                "other jobs kept publishing to " + String.join(", ", paths)
                        + " while it was listed. Run the job again once it is at rest");
    }

    /** The outputs that a path may be or lie in. Refuses one that lies in a table. */
    private List<Location> outputsAround(String path) {
        Location location = new Location(path);
        List<Folder> above = location.andAbove().map(this::folder).toList();
        above.stream()
                .flatMap(folder -> folder.table().stream())
                .filter(table -> table.keepsRowsAt(location))
                .findFirst()
                .or(() -> ManagedTable.behind(location, job.storage(location)))
                .ifPresent(table -> {
                    throw table.refuseRead(path);
                });
        // Nothing overwrites a root, so a commit there concerns only its own parts.
        return above.stream()
                .filter(folder -> folder.mayBeOutput() && !folder.location().isRoot())
                .map(Folder::location)
                .toList();
    }

    private Found find(String path) {
        Location location = new Location(path);
        Found found = Found.at(location, job.storage(location), InputLister::isLogFolder);
        refuseTables(path, found);
        return found;
    }

    private Folder folder(Location location) {
        return folders.computeIfAbsent(location, unused -> {
            Storage storage = job.storage(location);
            Storage.Children children = storage.children(location);
            return new Folder(
                    location,
                    ManagedTable.at(location, children, storage),
                    children.mayInclude(CommitLog.FOLDER)
                            && !storage.children(location.child(CommitLog.FOLDER))
                                    .names()
                                    .isEmpty());
        });
    }

    private List<Optional<StoredFile>> lastCommits(Set<Location> outputs) {
        List<Optional<StoredFile>> commits = new ArrayList<>();
        for (Location output : outputs) {
            CommitLog log = new CommitLog(job.storage(output), output);
            if (log.pending().isPresent()) {
                throw new JobFailure(
                        FailureReason.INPUT_CHANGED,
                        output + " is half published. Wait for the job that writes it, or run that job again if it"
                                + " has stopped: any write to that path first completes the last one");
            }
            commits.add(log.lastRecord());
        }
        return commits;
    }

    private static void refuseTables(String path, Found found) {
        ManagedTable.among(found.base(), found.logs())
                .filter(table -> found.files().stream().anyMatch(file -> table.keepsRowsAt(file.location())))
                .findFirst()
                .ifPresent(table -> {
                    throw table.refuseRead(path);
                });
    }

    /** By their logs, and by their parts too, since a listing may have passed a log's place before it was made. */
    private static Stream<Location> outputsOf(Found found) {
        Stream<Location> byLog = found.logs().stream()
                .map(path -> found.base().child(path).parent())
                .filter(folder -> folder.name().equals(CommitLog.FOLDER))
                .map(Location::parent);
        Stream<Location> byParts = found.files().stream()
                .map(StoredFile::location)
                .filter(file -> PartNames.OURS.matcher(file.name()).matches())
                .flatMap(file -> file.parent()
                        .andAbove()
                        .filter(folder -> Hive.parse(folder.name()).isEmpty())
                        .limit(1));
        return Stream.concat(byLog, byParts).distinct();
    }

    private static boolean isLogFolder(String name) {
        return name.equals(CommitLog.FOLDER) || ManagedTable.isLogFolder(name);
    }
}
