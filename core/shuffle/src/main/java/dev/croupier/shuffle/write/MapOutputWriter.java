package dev.croupier.shuffle.write;

import dev.croupier.proto.MapStatus;
import java.io.Closeable;
import java.io.IOException;

/** The executor's end of a {@link ShuffleWriter}. Closing it before {@link #finish} leaves nothing. */
public interface MapOutputWriter extends ShuffleWriter, Closeable {
    /** Makes the output readable, all at once. */
    MapStatus finish() throws IOException;
}
