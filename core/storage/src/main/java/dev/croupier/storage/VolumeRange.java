package dev.croupier.storage;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** A range of a file on a volume, whose version is checked once it is open, and again at its last byte. */
final class VolumeRange extends RangeStream {
    private final RandomAccessFile source;
    private final Runnable checkVersion;

    VolumeRange(StoredFile file, long offset, long length, Path path, Runnable checkVersion) throws IOException {
        super(file, offset, length);
        this.checkVersion = checkVersion;
        source = new RandomAccessFile(path.toFile(), "r");
        try {
            checkVersion.run();
            source.seek(offset);
        } catch (IOException | RuntimeException e) {
            source.close();
            throw e;
        }
    }

    @Override
    protected int fill(byte[] buffer, int offset, int length) throws IOException {
        int count = source.read(buffer, offset, length);
        if (count < 0) {
            throw file().changed();
        }
        if (position() + count == end()) {
            checkVersion.run();
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
