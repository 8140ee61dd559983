package dev.croupier.shuffle.fetch;

import dev.croupier.shuffle.format.ShuffleHandle;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Fetches the accepted map outputs of the shuffles that a task's stage depends on. */
public interface ShuffleReader {
    /** The segments of buckets {@code from} (inclusive) to {@code to} (exclusive), in a fixed order. Nothing is fetched yet. */
    default Segments read(ShuffleHandle shuffle, int from, int to) {
        return read(shuffle, from, to, 0, shuffle.maps());
    }

    /**
     * Only what the maps {@code fromMap} (inclusive) to {@code toMap} (exclusive) put in those buckets. Tasks that each
     * read a slice still see one version of the whole shuffle: if any map comes out differently, they all run again.
     */
    Segments read(ShuffleHandle shuffle, int from, int to, int fromMap, int toMap);

    /** An open fetch. */
    interface Segments extends AutoCloseable {
        /** The next segment, which ends the one before, or null after the last. Damaged bytes throw. */
        @Nullable
        InputStream next() throws IOException;

        @Override
        void close();
    }
}
