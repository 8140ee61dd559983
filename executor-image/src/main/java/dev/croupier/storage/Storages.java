package dev.croupier.storage;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Map;

/** All the storage that one process of a job can reach. */
public final class Storages implements AutoCloseable {
    private final Map<String, Path> volumes;

    /** Takes the folder of each of the job's volumes, by name. */
    public Storages(Map<String, Path> volumes) {
        this.volumes = Map.copyOf(volumes);
    }

    public Collection<Path> volumeFolders() {
        return volumes.values();
    }

    @Override
    public void close() {}
}
