package dev.croupier.shuffle.format;

import dev.croupier.proto.FetchRequest;
import dev.croupier.proto.MapLocation;
import java.io.IOException;
import java.util.Map;
import java.util.function.LongSupplier;

/** Opens the outputs of one fetch in turn: from a {@link MergedFile} where there is one, and else each from its own. */
public final class RequestedOutputs {
    private final ShuffleVolume volume;
    private final FetchRequest request;
    private final LongSupplier memory;

    /** By attempt. */
    private Map<String, Extents> merged = Map.of();

    /** @param memory gives the most bytes that one read may take */
    public RequestedOutputs(ShuffleVolume volume, FetchRequest request, LongSupplier memory) {
        this.volume = volume;
        this.request = request;
        this.memory = memory;
    }

    public BucketRange open(int index) throws IOException {
        MapLocation output = request.getOutputs(index);
        String shuffleId = request.getShuffle().getId();
        if (!merged.containsKey(output.getAttemptId())
                && MergedFile.mayPay(request.getShuffle(), request.getOutputsCount() - index)) {
            Map<String, Extents> next = MergedFile.read(volume, request, output, memory.getAsLong());
            merged = next.isEmpty() ? merged : next;
        }
        Extents extents = merged.get(output.getAttemptId());
        return new BucketRange(
                extents != null
                        ? extents
                        : OpenMapFile.open(volume, shuffleId, output)
                                .extents(request.getFromBucket(), request.getToBucket()),
                index == 0 ? request.getResumeOffset() : 0);
    }
}
