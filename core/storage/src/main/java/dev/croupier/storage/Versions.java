package dev.croupier.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.UUID;

/**
 * What tells one version of a file on a volume from another: its time, as a rule. But each pod gets its own copy of a
 * ConfigMap or a Secret, with the time of that pod's start, so those go by their content.
 */
final class Versions {
    /** The most that a ConfigMap or a Secret holds. */
    private static final long MAX_COPY_BYTES = 1 << 20;

    private Versions() {}

    static String of(Path volume, Path file, BasicFileAttributes attributes) throws IOException {
        return attributes.size() <= MAX_COPY_BYTES && mayBeCopy(volume, file)
                ? UUID.nameUUIDFromBytes(Files.readAllBytes(file)).toString()
                : attributes.lastModifiedTime().toString();
    }

    /** The kubelet keeps its copy behind the link {@code ..data}, and with a subPath it mounts the one file alone. */
    private static boolean mayBeCopy(Path volume, Path file) {
        return volume.equals(file) || Files.isSymbolicLink(volume.resolve("..data"));
    }
}
