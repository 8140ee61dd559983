package dev.croupier.shuffle;

import dev.croupier.proto.MapLocation;
import dev.croupier.shuffle.fetch.AttemptReader;
import dev.croupier.shuffle.fetch.BucketTotals;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.write.MapOutputWriter;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Where one process puts map outputs, and finds them again. The driver and the executor know no more of a store. */
public interface ShuffleManager {
    MapOutputWriter writer(ShuffleHandle shuffle, int mapIndex, String attemptId, String inputVersion)
            throws IOException;

    /** A reader of the accepted {@code outputs} of each shuffle, which come by its id and in the order of its maps. */
    AttemptReader reader(Function<String, List<MapLocation>> outputs);

    /** The bytes in each bucket of those {@code outputs} that can be read. Empty if some are gone for good. */
    Optional<BucketTotals> sizes(ShuffleHandle shuffle, List<MapLocation> outputs) throws InterruptedException;
}
