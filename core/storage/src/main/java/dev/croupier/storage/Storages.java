package dev.croupier.storage;

import dev.croupier.failure.JobFailure;
import dev.croupier.failure.StorageUnreachable;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** All the storage that one process of a job can reach. */
public final class Storages implements AutoCloseable {
    private final Volumes volumes;
    private final Storage volumeStorage;
    private @Nullable S3Storage s3;

    /** Takes the folder of each of the job's volumes, by name. */
    public Storages(Map<String, Path> volumes) {
        this(volumes, Set.of());
    }

    /** Also takes the names of the volumes that may hold no output. */
    public Storages(Map<String, Path> volumes, Set<String> readOnly) {
        this(new Volumes(volumes, false), readOnly);
    }

    private Storages(Volumes volumes, Set<String> readOnly) {
        this.volumes = volumes;
        volumeStorage = new VolumeStorage(volumes, readOnly);
    }

    /** Has no volumes, but takes this machine's own paths, absolute or from the working directory. */
    public static Storages ofThisMachine() {
        return new Storages(new Volumes(Map.of(), true), Set.of());
    }

    public Collection<Path> volumeFolders() {
        return volumes.folders().values();
    }

    public Storage of(Location location) {
        return location.isS3() ? s3() : volumeStorage;
    }

    /** See {@link Found}. */
    public List<StoredFile> find(String path) {
        Location location = new Location(path);
        try {
            return Found.at(location, of(location), name -> false).files();
        } catch (StorageUnreachable e) {
            throw e.asInvalidJob();
        }
    }

    /** See {@link Storage#read}. */
    public InputStream read(StoredFile file, long offset, long length) {
        return of(file.location()).read(file, offset, length);
    }

    /** Fails as {@code InputChanged} unless the file still has this version. */
    public void check(StoredFile file) {
        file.checkIn(of(file.location()));
    }

    /** Where a location is on this machine, if it is on a volume. */
    public Optional<Path> local(Location location) {
        return location.isS3() ? Optional.empty() : Optional.of(volumes.path(location));
    }

    /** Refuses an output that holds any of an input, which may be a glob, or that lies inside it. */
    public void checkNotRead(Location output, Location input) {
        Overlap overlap = new Overlap(volumes);
        if (overlap.between(output, Glob.literal(input))
                || overlap.between(output, Glob.parse(input))
                || linksInto(output, input, overlap)) {
            throw JobFailure.invalidJob("a job may not write where it reads, and " + output + " overlaps the input "
                    + input + ". Write to another folder");
        }
    }

    /** Refuses two outputs of which one is, or holds, the other. */
    public void checkApart(Location output, Location otherOutput) {
        if (new Overlap(volumes).between(output, Glob.literal(otherOutput))) {
            throw JobFailure.invalidJob("a job may not write twice to one place, and " + output
                    + " overlaps the output " + otherOutput + ". Give each a folder of its own");
        }
    }

    @Override
    public synchronized void close() {
        if (s3 != null) {
            s3.close();
        }
    }

    /** The SDK is slow to load, so a job that stays on volumes never does. */
    private synchronized Storage s3() {
        if (s3 == null) {
            s3 = S3Connection.withOurClasses(S3Storage::new);
        }
        return s3;
    }

    private boolean linksInto(Location output, Location input, Overlap overlap) {
        return !input.isS3()
                && local(output).filter(Files::exists).isPresent()
                && find(input.toString()).stream()
                        .anyMatch(file -> overlap.between(output, Glob.literal(file.location())));
    }
}
