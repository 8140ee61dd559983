package dev.croupier.protocol;

import com.google.protobuf.ByteString;
import dev.croupier.proto.Chunk;
import java.util.ArrayList;
import java.util.List;

/** Carries bytes of any length in messages far below gRPC's limit of 4 MiB. */
public final class Chunks {
    public static final int CHUNK_BYTES = 256 * 1024;

    private Chunks() {}

    /** Views of {@code whole}, in order. */
    public static List<Chunk> split(ByteString whole) {
        List<Chunk> chunks = new ArrayList<>();
        for (int start = 0; start < whole.size(); ) {
            int end = start + Math.min(CHUNK_BYTES, whole.size() - start);
            chunks.add(Chunk.newBuilder().setData(whole.substring(start, end)).build());
            start = end;
        }
        return chunks;
    }
}
