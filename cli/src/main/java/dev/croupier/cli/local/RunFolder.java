package dev.croupier.cli.local;

import static java.util.Objects.requireNonNull;

import dev.croupier.process.Scratch;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A run's folder among the temporary files. It holds a file that the run keeps locked, and the system drops that lock
 * however the run ends. So a later run can tell the folders of killed runs, whatever their process ids were.
 */
public record RunFolder(Path root, FileChannel lock) implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RunFolder.class);
    private static final String PREFIX = "croupier-";
    private static final String LOCK = "run.lock";
    private static final String WORK = "work";

    /** Never opened again, since closing a file drops every lock that this process has on it. */
    private static final Set<Path> OURS = ConcurrentHashMap.newKeySet();

    /** Makes a folder, and removes those that this user's killed runs have left beside it. */
    public static synchronized RunFolder create() throws IOException {
        Path root = Files.createTempDirectory(PREFIX).toRealPath();
        OURS.add(root);
        // The file gets its name only once it is locked.
        Path unnamed = root.resolve(LOCK + ".new");
        FileChannel lock = FileChannel.open(unnamed, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        try {
            lock.lock();
            Files.move(unnamed, root.resolve(LOCK));
        } catch (IOException e) {
            LOG.warn("Cannot lock {}, so it stays if this run is killed: {}", root, e.toString());
        }
        Files.createDirectory(root.resolve(WORK));
        removeAbandoned(root);
        return new RunFolder(root, lock);
    }

    public Path folder() {
        return root.resolve(WORK);
    }

    @Override
    public void close() {
        new Scratch(folder()).close();
        // On NFS, a file that is still open keeps its folder from going.
        try {
            lock.close();
            removeEmptied(root);
        } catch (IOException e) {
            LOG.warn("Cannot remove {}: {}", root, e.toString());
        }
        OURS.remove(root);
    }

    private static void removeAbandoned(Path own) {
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(requireNonNull(own.getParent()), PREFIX + "*")) {
            UserPrincipal user = Files.getOwner(own);
            for (Path folder : folders) {
                if (!OURS.contains(folder)) {
                    removeIfAbandoned(folder, user);
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            LOG.warn("Cannot look for the folders of killed runs: {}", e.toString());
        }
    }

    private static void removeIfAbandoned(Path folder, UserPrincipal user) {
        try {
            if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                    && Files.getOwner(folder, LinkOption.NOFOLLOW_LINKS).equals(user)) {
                try (FileChannel file = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.WRITE)) {
                    if (file.tryLock() == null) {
                        return;
                    }
                    new Scratch(folder.resolve(WORK)).close();
                }
                removeEmptied(folder);
            }
        } catch (IOException notARunsFolder) {
            LOG.debug("Leaving {}: {}", folder, notARunsFolder.toString());
        }
    }

    /** The lock goes last, so that the next run carries on if this one is killed meanwhile. */
    private static void removeEmptied(Path root) throws IOException {
        if (Files.notExists(root.resolve(WORK))) {
            Files.deleteIfExists(root.resolve(LOCK));
            Files.deleteIfExists(root.resolve(LOCK + ".new"));
            Files.delete(root);
        }
    }
}
