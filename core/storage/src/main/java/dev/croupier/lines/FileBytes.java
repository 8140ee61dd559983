package dev.croupier.lines;

import dev.croupier.storage.Storages;
import dev.croupier.storage.StoredFile;
import java.io.IOException;
import java.io.InputStream;

/** The stored bytes of one version of a file. */
public interface FileBytes {
    /** The path as the user knows it. */
    String path();

    long size();

    InputStream open(long offset, long length) throws IOException;

    static FileBytes of(StoredFile stored, Storages storages) {
        return new FileBytes() {
            @Override
            public String path() {
                return stored.location().toString();
            }

            @Override
            public long size() {
                return stored.size();
            }

            @Override
            public InputStream open(long offset, long length) {
                return storages.read(stored, offset, length);
            }
        };
    }
}
