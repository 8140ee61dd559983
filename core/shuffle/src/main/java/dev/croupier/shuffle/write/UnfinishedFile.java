package dev.croupier.shuffle.write;

import dev.croupier.failure.OsError;
import dev.croupier.shuffle.format.ShuffleVolume;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.stream.Stream;

/** A file on a shuffle volume that gets its name only when it is whole. Lack of room, or a broken disk, is a {@link VolumeFull}. */
final class UnfinishedFile extends OutputStream {
    private final String volumeId;
    private final Path file;
    private final OutputStream out;

    UnfinishedFile(String volumeId, Path file) throws IOException {
        this.volumeId = volumeId;
        this.file = file;
        try {
            out = Files.newOutputStream(ShuffleVolume.unfinished(file));
        } catch (IOException e) {
            throw classified(e);
        }
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            out.write(bytes, offset, length);
        } catch (IOException e) {
            throw classified(e);
        }
    }

    void finish() throws IOException {
        try {
            // Network storage may find out only now that it has no room.
            out.close();
            Files.move(ShuffleVolume.unfinished(file), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw classified(e);
        }
    }

    /** Removes the file, unless it was finished. */
    @Override
    public void close() throws IOException {
        try {
            out.close();
        } finally {
            Files.deleteIfExists(ShuffleVolume.unfinished(file));
        }
    }

    private IOException classified(IOException fault) {
        return Stream.of(OsError.NO_SPACE, OsError.READ_ONLY, OsError.BROKEN_DISK)
                        .anyMatch(error -> error.caused(fault))
                ? new VolumeFull(volumeId, fault)
                : fault;
    }
}
