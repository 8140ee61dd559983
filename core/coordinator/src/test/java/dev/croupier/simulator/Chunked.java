package dev.croupier.simulator;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import dev.croupier.proto.Chunk;

/** Reads an answer that came as one chunk or, being empty, as none. */
final class Chunked {
    private Chunked() {}

    static <T> T parse(Parser<T> parser, Chunk chunk) {
        try {
            return parser.parseFrom(chunk == null ? ByteString.EMPTY : chunk.getData());
        } catch (InvalidProtocolBufferException e) {
            throw new Violation("an answer cannot be parsed: " + e);
        }
    }
}
