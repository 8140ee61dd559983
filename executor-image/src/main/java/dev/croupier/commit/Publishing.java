package dev.croupier.commit;

import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Hive;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storages;
import dev.croupier.storage.StoredFile;
import java.util.Collection;
import java.util.regex.Pattern;

/** A reader's side of the commit protocol. */
public final class Publishing {
    private static final Pattern OUR_PART = Pattern.compile("part-\\d+-\\p{XDigit}{16}\\..*");

    private Publishing() {}

    /** Refuses the files of an output that is half published: they may be old and new parts, or only some. */
    public static void checkFinished(Collection<StoredFile> files, Storages storages) {
        files.stream()
                .map(StoredFile::location)
                .filter(file -> OUR_PART.matcher(file.name()).matches())
                .map(Publishing::outputOf)
                .distinct()
                .filter(output -> !new CommitLog(storages.of(output), output).isFinished())
                .findFirst()
                .ifPresent(output -> {
                    throw new JobFailure(
                            JobFailure.Reason.INPUT_CHANGED,
                            output + " is half published. Wait for the job that writes it, or run that job again if it"
                                    + " has stopped: any write to that path first completes the last one");
                });
    }

    private static Location outputOf(Location part) {
        Location folder = part.parent();
        while (Hive.parse(folder.name()).isPresent()) {
            folder = folder.parent();
        }
        return folder;
    }
}
