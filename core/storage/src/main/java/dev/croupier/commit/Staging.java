package dev.croupier.commit;

import dev.croupier.storage.Directories;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import dev.croupier.storage.Storages;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Where the attempts of one run of a driver leave the files of one output. Names there have no extension and no {@code =}, so that
 * no reader's glob takes them for data.
 */
public record Staging(Location output, Location folder) implements Serializable {
    private static final String PREFIX = "staging-";
    private static final Pattern LEASED = Pattern.compile(PREFIX + "[0-9a-f]{16}-[0-9a-f]{8}");

    Staging(Location output, String name) {
        this(output, output.child(CommitLog.FOLDER + "/" + name));
    }

    /** A folder that no other run will ever use, so that a late removal cannot hit live files. */
    static Staging fresh(Location output, String writeId) {
        return new Staging(
                output, PREFIX + writeId + "-" + UUID.randomUUID().toString().substring(0, 8));
    }

    /** Whether this is the name of a staging folder. */
    static boolean isLeased(String name) {
        return LEASED.matcher(name).matches();
    }

    static boolean belongsTo(String name, String writeId) {
        return name.startsWith(PREFIX + writeId);
    }

    /** Removes the folders of every run, once the output is published. */
    static void removeAll(Storage storage, Location output, String writeId) {
        Directories.entries(storage, output.child(CommitLog.FOLDER)).stream()
                .map(path -> path.split("/", 2)[0])
                .filter(name -> belongsTo(name, writeId))
                .distinct()
                .forEach(name -> new Staging(output, name).remove(storage));
    }

    public StagingAttempt attempt(String attemptId, Storages storages) {
        return new StagingAttempt(this, storages.of(output), attemptId);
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
