package dev.croupier.lines;

import java.io.IOException;
import java.io.InputStream;

/** The stored bytes of one version of a file. */
public interface FileBytes {
    /** The path as the user knows it. */
    String path();

    long size();

    InputStream open(long offset, long length) throws IOException;
}
