package dev.croupier.storage;

import dev.croupier.failure.JobFailure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Walks of folders that others may be changing. */
final class FolderWalks {
    /** At the root of most block volumes, and closed to all but root. */
    private static final String LOST_AND_FOUND = "lost+found";

    private FolderWalks() {}

    /** Empty if nothing is there, as when the path runs through a file. */
    static Optional<BasicFileAttributes> attributes(Path path) throws IOException {
        try {
            return Optional.of(Files.readAttributes(path, BasicFileAttributes.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (IOException e) {
            if (e instanceof AccessDeniedException || Files.isDirectory(Objects.requireNonNull(path.getParent()))) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** An NFS client answers a stat from its cache for up to a minute, but asks the server when the file is opened. */
    static void revalidate(Path path) throws IOException {
        try {
            if (Files.isRegularFile(path)) {
                Files.newByteChannel(path).close();
            }
        } catch (NoSuchFileException | AccessDeniedException e) {
            // The caller's own look at the file tells what that means.
        }
    }

    static void walkThroughLinks(Path folder, Predicate<String> wanted, BiConsumer<String, BasicFileAttributes> visit)
            throws IOException {
        walk(folder, Set.of(FileVisitOption.FOLLOW_LINKS), wanted, visit);
    }

    static List<String> entries(Path folder) throws IOException {
        List<String> entries = new ArrayList<>();
        walk(folder, Set.of(), relative -> true, (relative, attributes) -> entries.add(relative));
        return entries;
    }

    /** Goes on until the folder is gone, though a writer may still be adding to it. */
    static void delete(Path path) throws IOException {
        while (true) {
            try {
                if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
                    for (Path child : children(path)) {
                        delete(child);
                    }
                }
                Files.delete(path);
                return;
            } catch (NoSuchFileException e) {
                return;
            } catch (DirectoryNotEmptyException e) {
                // Something arrived after the listing.
            }
        }
    }

    private static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.toList();
        }
    }

    private static void walk(
            Path folder,
            Set<FileVisitOption> options,
            Predicate<String> wanted,
            BiConsumer<String, BasicFileAttributes> visit)
            throws IOException {
        if (!Files.isDirectory(folder)) {
            return;
        }
        Path start = folder.toRealPath();
        Predicate<Path> visible = path -> path.equals(start)
                || (!path.endsWith(LOST_AND_FOUND)
                        && wanted.test(start.relativize(path).toString()));
        Files.walkFileTree(start, options, Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path path, BasicFileAttributes attributes) {
                return visible.test(path) ? FileVisitResult.CONTINUE : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path path, BasicFileAttributes attributes) {
                if (visible.test(path)) {
                    visit.accept(start.relativize(path).toString(), attributes);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path path, IOException fault) throws IOException {
                if (fault instanceof NoSuchFileException || !visible.test(path)) {
                    return FileVisitResult.CONTINUE;
                }
                if (fault instanceof FileSystemLoopException) {
                    throw JobFailure.invalidJob(path + " is a link to a folder that holds it");
                }
                throw fault;
            }
        });
    }
}
