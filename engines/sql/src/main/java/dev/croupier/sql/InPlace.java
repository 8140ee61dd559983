package dev.croupier.sql;

import dev.croupier.commit.JobOutputs;
import dev.croupier.commit.SaveMode;
import dev.croupier.crd.OutputMode;
import dev.croupier.crd.Step;
import dev.croupier.crd.WriteStep;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.storage.Location;
import dev.croupier.storage.Parameters;
import dev.croupier.storage.StoredFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** The folders that a job reads and then replaces. It may, since it publishes only when all has been read. */
final class InPlace {
    private final Map<Location, OutputMode> folders = new HashMap<>();
    private final JobEnvironment environment;

    /** What each path in one of them stood for, each time that it was listed. */
    private final List<Map.Entry<String, List<StoredFile>>> listings = new ArrayList<>();

    InPlace(List<Step> steps, Parameters parameters, JobEnvironment environment) {
        this.environment = environment;
        for (Step step : steps) {
            WriteStep write = step == null ? null : step.write();
            if (write != null
                    && write.path() != null
                    && (write.mode() == OutputMode.OVERWRITE || write.mode() == OutputMode.OVERWRITE_PARTITIONS)) {
                try {
                    folders.put(new Location(parameters.inWritePath(write.path())), write.mode());
                } catch (JobFailure refused) {
                    // Its own step says so.
                }
            }
        }
    }

    boolean covers(Location input) {
        return folderOf(input).isPresent();
    }

    List<List<StoredFile>> list(List<String> paths) {
        List<List<StoredFile>> files = environment.outputs().lister().list(paths, path -> covers(new Location(path)));
        IntStream.range(0, paths.size())
                .filter(i -> covers(new Location(paths.get(i))))
                .forEach(i -> listings.add(Map.entry(paths.get(i), files.get(i))));
        return files;
    }

    /** Fails if to replace the folder would lose what somebody has put there since it was read. */
    void checkUnchanged(Location folder) {
        for (Map.Entry<String, List<StoredFile>> listing : listings) {
            if (folderOf(new Location(listing.getKey())).equals(Optional.of(folder))
                    && !environment.storages().find(listing.getKey()).equals(listing.getValue())) {
                throw new JobFailure(
                        FailureReason.INPUT_CHANGED,
                        listing.getKey() + " has changed since the job read it, and so was left as it is");
            }
        }
    }

    /** A folder cannot be read while a commit is pending there. Says whether this has completed one. */
    boolean completePending() {
        JobOutputs job = environment.outputs();
        return job.commit(folders.entrySet().stream()
                        .map(folder -> job.committer(
                                folder.getKey(),
                                SaveMode.valueOf(folder.getValue().name()),
                                0))
                        .toList())
                .completePending();
    }

    /** An overwrite would also remove what lies beside a part of its folder, which the job has not read. */
    private Optional<Location> folderOf(Location input) {
        return input.andAbove()
                .filter(folder -> folders.get(folder) == OutputMode.OVERWRITE_PARTITIONS
                        || (folder.equals(input) && folders.containsKey(folder)))
                .findFirst();
    }
}
