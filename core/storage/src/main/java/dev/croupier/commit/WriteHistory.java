package dev.croupier.commit;

import dev.croupier.commit.OutputCommitter.LastWrite;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storages;
import java.util.List;
import java.util.Optional;

/** What a reader may know of the writes to a folder. */
public final class WriteHistory {
    private WriteHistory() {}

    /** The columns and options of the last write, with no paths, or nothing if the folder is no output. */
    public static Optional<LastWrite> last(Location folder, Storages storages) {
        return new CommitLog(storages.of(folder), folder)
                .latest()
                .map(record -> new LastWrite(List.of(), record.columns(), record.options()));
    }
}
