package dev.croupier.storage;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** What a writer does about folders and links, where a file system has them. */
public final class Directories {
    private Directories() {}

    /** The relative path of all that is below a folder, as a writer sees it: a link is one entry, never followed. */
    public static List<String> entries(Storage storage, Location folder) {
        return storage.localPath(folder)
                .map(path -> VolumeStorage.attempt("read", folder, () -> FolderWalks.entries(path)))
                .orElseGet(() -> storage.list(folder, path -> true).stream()
                        .map(file -> file.location().below(folder))
                        .toList());
    }

    /** Where as much of a location as exists is on this machine, with no link on the way. */
    public static Optional<Path> realPath(Storage storage, Location location) {
        return Stream.iterate(storage.localPath(location).orElse(null), Objects::nonNull, Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .map(path -> VolumeStorage.attempt("read", location, path::toRealPath));
    }

    /** Those of a folder and the ones above it that a write would have to make. */
    public static List<Location> missing(Storage storage, Location folder) {
        return folder.andAbove()
                .filter(each -> storage.localPath(each)
                        .filter(path -> !Files.exists(path))
                        .isPresent())
                .toList();
    }

    /** Removes those of the folders that are empty, or hold only others of them. */
    public static void deleteEmpty(Storage storage, Collection<Location> folders) {
        storage.delete(folders.stream()
                .filter(folder -> storage.localPath(folder)
                        .filter(path -> Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS))
                        .isPresent())
                .sorted(Comparator.comparing(Location::key).reversed())
                .toList());
    }
}
