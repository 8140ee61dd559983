package dev.croupier.shuffle.fetch;

import dev.croupier.proto.BucketChunk;
import dev.croupier.proto.FetchRequest;
import dev.croupier.shuffle.format.BucketRange;
import dev.croupier.shuffle.format.MergedFile;
import dev.croupier.shuffle.format.RequestedOutputs;
import dev.croupier.shuffle.format.ShuffleVolume;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads a fetch's chunks from a volume that this process has mounted, with no server between. */
final class MountedFetch implements AutoCloseable {
    private final RequestedOutputs outputs;
    private byte[] buffer = new byte[0];
    private @Nullable BucketRange range;

    MountedFetch(ShuffleVolume volume, FetchRequest request) {
        outputs = new RequestedOutputs(volume, request, () -> MergedFile.MOST_READ_BYTES);
    }

    /** The next chunk of one of the request's outputs, good until the next call, or null to go on to another output. */
    @Nullable
    BucketChunk next(int output) throws IOException {
        if (range == null) {
            range = outputs.open(output);
        }
        if (range.hasNext()) {
            return range.next(this::buffer).build();
        }
        closeRange();
        return null;
    }

    @Override
    public void close() {
        closeRange();
        buffer = new byte[0];
    }

    private void closeRange() {
        if (range != null) {
            range.close();
            range = null;
        }
    }

    private byte[] buffer(int size) {
        if (buffer.length < size) {
            buffer = new byte[size];
        }
        return buffer;
    }
}
