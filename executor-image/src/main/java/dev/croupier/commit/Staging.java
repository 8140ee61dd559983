package dev.croupier.commit;

import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import dev.croupier.storage.Storages;
import java.io.Serializable;
import java.util.List;

/**
 * Where the attempts of one job leave the files of one output. Names there have no extension and no {@code =}, so that
 * no reader's glob takes them for data.
 */
public final class Staging implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Location output;
    private final Location folder;

    Staging(Location output, String mark) {
        this.output = output;
        this.folder = output.child(path(mark));
    }

    /** Relative to the output. */
    static String path(String mark) {
        return CommitLog.FOLDER + "/staging-" + mark;
    }

    public StagingAttempt attempt(String attemptId, Storages storages) {
        return new StagingAttempt(this, storages.of(output), attemptId);
    }

    Location output() {
        return output;
    }

    Location folder() {
        return folder;
    }

    void open(Storage storage) {
        storage.create(marker(), new byte[0]);
    }

    boolean isOpen(Storage storage) {
        return storage.status(marker()).isPresent();
    }

    /** The marker goes first: an attempt that stores a file too late for this listing then sees that it is late. */
    void remove(Storage storage) {
        storage.delete(List.of(marker()));
        storage.deleteFolder(folder);
    }

    private Location marker() {
        return folder.child("open");
    }
}
