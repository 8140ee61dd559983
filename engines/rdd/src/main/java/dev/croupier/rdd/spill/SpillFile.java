package dev.croupier.rdd.spill;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One file for all that a task spills, so that open files do not grow with the data. It is made on first use. */
final class SpillFile implements Closeable {
    private final Path path;
    private @Nullable RandomAccessFile file;
    private long length;
    private @Nullable IOException fault;

    SpillFile(Path path) {
        this.path = path;
    }

    long length() {
        return length;
    }

    /** Returns where the bytes start. */
    long append(byte[] bytes) {
        try {
            at(length).write(bytes);
        } catch (IOException e) {
            fault = e;
            throw new UncheckedIOException(e);
        }
        length += bytes.length;
        return length - bytes.length;
    }

    void read(long position, byte[] target, int offset, int count) throws IOException {
        try {
            at(position).readFully(target, offset, count);
        } catch (IOException e) {
            fault = e;
            throw e;
        }
    }

    void checkSound() throws IOException {
        if (fault != null) {
            throw fault;
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private RandomAccessFile at(long position) throws IOException {
        if (file == null) {
            file = new RandomAccessFile(path.toFile(), "rw");
        }
        file.seek(position);
        return file;
    }
}
