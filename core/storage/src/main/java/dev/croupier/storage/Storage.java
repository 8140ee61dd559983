package dev.croupier.storage;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Files on volumes, or objects in S3. Any thread may call it. A fault that a retry cannot mend is a {@link
 * dev.croupier.failure.JobFailure}, and any other an {@link java.io.UncheckedIOException}.
 */
public interface Storage {
    /**
     * The names of files and folders directly in a folder.
     *
     * @param all false if there are more, or if the job may not list that folder
     */
    record Children(List<String> names, boolean all) {
        /** One page of a listing in S3. */
        static final int MOST = 1000;

        public static final Children UNKNOWN = new Children(List.of(), false);

        public boolean mayInclude(String name) {
            return !all || names.contains(name);
        }
    }

    /** Empty if there is nothing there, or a folder. */
    Optional<StoredFile> status(Location file);

    /**
     * The files at any depth below a folder, in no order, as a reader sees them: links are followed.
     *
     * @param wanted tests a path relative to the folder, and must not want anything below a path that it rejects
     */
    List<StoredFile> list(Location folder, Predicate<String> wanted);

    /** The relative path of all that is below a folder, as a writer sees it: a link is one entry, never followed. */
    List<String> entries(Location folder);

    /** A look into a folder that is quick however much it holds. What is no folder has no children. */
    Children children(Location folder);

    /** Where as much of a location as exists is on this machine, with no link on the way. Empty in a bucket. */
    Optional<Path> realPath(Location location);

    /** Reads a range, cut at the file's end. Fails as {@code InputChanged} unless all is of that version. */
    InputStream read(StoredFile file, long offset, long length);

    /** Whether emptying the folder would empty a whole volume or bucket, by whatever path it is reached. */
    boolean holdsARoot(Location folder);

    /** Fails, having changed nothing, if it can tell that no file could be made in this folder. */
    void checkWritable(Location folder);

    /** Makes a small file, whole or not at all, with its folders. Returns false if one was there, and leaves that. */
    boolean create(Location file, byte[] content);

    /** Stores a file of this machine, which is used up. On a volume the target's folder must exist. */
    void upload(Path source, Location target);

    /**
     * Puts each source's content at its target, making folders; the source may stay. A source that is gone while its
     * target is there was moved before, so this can be repeated.
     */
    void move(Map<Location, Location> targetsBySource);

    /** Removes those of the files that exist, which are all in one volume or bucket. */
    void delete(List<Location> files);

    /** Removes a folder with all in it, unfinished uploads too. */
    void deleteFolder(Location folder);

    /** Those of a folder and the ones above it that a write would have to make. S3 has none to make. */
    List<Location> missingFolders(Location folder);

    /** Removes those of the folders that are empty, or hold only others of them. */
    void deleteEmptyFolders(Collection<Location> folders);
}
