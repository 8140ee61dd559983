package dev.croupier.benchmarks;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

final class Folders {
    private Folders() {}

    /** Makes the folder, or removes all that it holds. */
    static Path empty(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(Files.createDirectories(folder))) {
            for (Path file : files.skip(1).sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
        return folder;
    }

    /** Brings its files into the page cache, so that the first peer to read them does not wait for the disk. */
    static void readThrough(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.copy(file, OutputStream.nullOutputStream());
            }
        }
    }
}
