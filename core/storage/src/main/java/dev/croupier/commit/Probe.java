package dev.croupier.commit;

import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storage;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Tries in a staging folder all that publishing relies on, so that what a store lacks fails the job before its tasks
 * and not after its commit point.
 *
 * @param ignoresCase whether names that differ only in letter case are one file there
 */
record Probe(boolean ignoresCase) {
    static Probe of(Storage storage, Staging staging) {
        Location folder = staging.folder().child("probe");
        Location file = folder.child("a");
        byte[] content = {1};
        storage.create(file, content);
        // Twice, since another driver of this job may have removed the folder in between.
        if (IntStream.range(0, 2).allMatch(attempt -> storage.create(file, content))) {
            throw JobFailure.invalidJob("cannot write " + staging.output() + ": the store ignores If-None-Match, so"
                    + " two jobs could both take one commit. Upgrade it, or write to another store or to a volume");
        }
        boolean ignoresCase = storage.status(folder.child("A")).isPresent();
        storage.move(Map.of(file, folder.child("b")));
        storage.create(folder.child("empty"), new byte[0]);
        storage.deleteFolder(folder);
        return new Probe(ignoresCase);
    }
}
