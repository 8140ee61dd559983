package dev.croupier.shuffle.format;

import java.io.IOException;
import java.nio.ByteBuffer;

/** The stretches of one {@link MapFile} that a fetch wants, in ascending order, wherever their bytes now are. */
interface Extents extends AutoCloseable {
    int count();

    long start(int extent) throws IOException;

    long end(int extent) throws IOException;

    /** Fills a buffer from a position of the map file, within one extent. */
    void read(int extent, ByteBuffer bytes, long position) throws IOException;

    @Override
    void close();
}
