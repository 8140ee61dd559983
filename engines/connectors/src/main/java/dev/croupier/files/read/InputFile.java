package dev.croupier.files.read;

import dev.croupier.lines.FileBytes;
import dev.croupier.storage.Storages;
import dev.croupier.storage.StoredFile;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * One version of a file that a step reads.
 *
 * @param pathValues the SQL literal of each column that comes from its path
 */
record InputFile(StoredFile stored, List<String> pathValues) implements Serializable {
    String path() {
        return stored.location().toString();
    }

    long size() {
        return stored.size();
    }

    FileBytes bytes(Storages storages) {
        return FileBytes.of(stored, storages);
    }

    /** Where the file is on this machine, if it is on a volume. */
    Optional<Path> local(Storages storages) {
        return storages.local(stored.location());
    }

    void checkUnchanged(Storages storages) {
        storages.checkUnchanged(stored);
    }
}
