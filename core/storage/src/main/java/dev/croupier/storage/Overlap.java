package dev.croupier.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Whether two locations share files, whatever links and mounts lie between them. */
record Overlap(Storages storages) {
    /** A way to name a location: a folder that exists, or a bucket, and the path below it. */
    private record Route(Object folder, List<String> names) {}

    /** Whether the folder holds the glob's base, or lies where the glob looks. */
    boolean between(Location folder, Glob glob) {
        List<Route> toBase = routes(glob.base());
        return routes(folder).stream()
                .anyMatch(one -> toBase.stream()
                        .anyMatch(other ->
                                one.folder().equals(other.folder()) && overlap(one.names(), other.names(), glob)));
    }

    private static boolean overlap(List<String> folder, List<String> base, Glob glob) {
        int shared = Math.min(folder.size(), base.size());
        return folder.subList(0, shared).equals(base.subList(0, shared))
                && (glob.isLiteral() || glob.reaches(String.join("/", folder.subList(shared, folder.size()))));
    }

    /** A folder is known by its device and inode, which two mounts of one claim share. */
    private List<Route> routes(Location location) {
        Path path = storages.local(location).orElse(null);
        if (path == null) {
            return List.of(new Route(location.withKey(""), location.names()));
        }
        try {

            Path existing = path;
            while (!Files.exists(existing)) {
                existing = Objects.requireNonNull(existing.getParent());
            }
            Path real = existing.toRealPath().resolve(existing.relativize(path));
            List<Route> routes = new ArrayList<>();
            for (Path folder = existing.toRealPath(); folder != null; folder = folder.getParent()) {
                Object key =
                        Files.readAttributes(folder, BasicFileAttributes.class).fileKey();
                routes.add(new Route(
                        key == null ? folder : key,
                        Location.names(folder.relativize(real).toString())));
            }
            return routes;
        } catch (IOException e) {
            throw new UncheckedIOException("cannot resolve " + location + ": " + e, e);
        }
    }
}
