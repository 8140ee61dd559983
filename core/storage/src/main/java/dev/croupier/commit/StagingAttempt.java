package dev.croupier.commit;

import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Storage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The files of one attempt. Closed without {@link #finish}, it takes them back. */
public final class StagingAttempt implements AutoCloseable {
    /** The limit of Linux file systems. */
    private static final int NAME_BYTES = 255;

    /** S3 allows a key 1,024 bytes, and a part's name takes up to 64. */
    private static final int FOLDER_KEY_BYTES = 960;

    private final Staging staging;
    private final Storage storage;
    private final String attemptId;
    private final List<Staged.File> files = new ArrayList<>();
    private boolean finished;

    StagingAttempt(Staging staging, Storage storage, String attemptId) {
        this.staging = staging;
        this.storage = storage;
        this.attemptId = attemptId;
    }

    /** Stages a local file, which is used up, as the next part in {@code folder} (see {@link Staged.File}). */
    public void add(Path source, String folder) throws IOException {
        checkLength(folder);
        Staged.File file = new Staged.File(attemptId + "-" + files.size(), folder, Files.size(source));
        files.add(file);
        storage.upload(source, staging.folder().child(file.name()));
    }

    public Staged finish(long rows) throws IOException {
        if (!files.isEmpty() && !staging.isOpen(storage)) {
            throw new IOException("the job no longer writes " + staging.output());
        }
        finished = true;
        return new Staged(rows, files);
    }

    @Override
    public void close() {
        if (!finished) {
            Cleanup.run(
                    staging.output(),
                    () -> storage.delete(files.stream()
                            .map(file -> staging.folder().child(file.name()))
                            .toList()));
        }
    }

    /** A name that cannot be made must not reach the commit record, which could then never be completed. */
    private void checkLength(String folder) {
        if (Pattern.compile("/").splitAsStream(folder).anyMatch(name -> bytes(name) > NAME_BYTES)
                || bytes(staging.output().child(folder).key()) > FOLDER_KEY_BYTES) {
            throw JobFailure.badData("the folder " + folder.substring(0, Math.min(80, folder.length()))
                    + "... is too long: a name may have " + NAME_BYTES + " bytes, and the whole path "
                    + FOLDER_KEY_BYTES + ". Partition by shorter values");
        }
    }

    private static int bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
