package dev.croupier.storage;

import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeSet;

/** The folder of each of a job's volumes, by name. On the {@code wholeMachine}, a path means what it does to any program. */
record VolumeMounts(Map<String, Path> folders, boolean wholeMachine) {
    VolumeMounts {
        folders = Map.copyOf(folders);
    }

    Path folder(Location location) {
        if (wholeMachine) {
            return Path.of(location.isAbsolute() ? "/" : location.root()).toAbsolutePath();
        }
        if (location.isAbsolute()) {
            throw location.refusal("is absolute");
        }
        Path folder = folders.get(location.root());
        if (folder == null) {
            String known = folders.isEmpty()
                    ? "The job has none: add it to spec.volumes"
                    : "Start it with one of spec.volumes: " + String.join(", ", new TreeSet<>(folders.keySet()));
            throw JobFailure.invalidJob("the path " + location + " starts with '" + location.root()
                    + "', which is not the name of a volume. " + known);
        }
        return folder.toAbsolutePath();
    }

    boolean anyIsIn(Location location) throws IOException {
        Path path = path(location);
        for (Path folder : folders.values()) {
            if (Files.exists(path)
                    && Files.exists(folder)
                    && folder.toRealPath().startsWith(path.toRealPath())) {
                return true;
            }
        }
        return false;
    }

    Path path(Location location) {
        return resolve(folder(location), location.key(), location);
    }

    static Path resolve(Path folder, String names, Object shown) {
        try {
            return folder.resolve(names);
        } catch (InvalidPathException e) {
            throw JobFailure.invalidJob("the path " + shown
                    + " has characters that file names cannot hold in this locale. Set LC_ALL=C.UTF-8");
        }
    }
}
