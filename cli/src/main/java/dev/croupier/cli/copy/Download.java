package dev.croupier.cli.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.process.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** From a claim to this machine, as a tar stream with a word after it that says that it is whole. */
public final class Download implements Transfer {
    private static final String SUCCESS = "_SUCCESS";
    private static final int TAR_RECORD_BYTES = 512;

    /** Paths reach it only as arguments. A file system's lost+found is for root alone. */
    private static final String SCRIPT = """
            [ -e "$1" ] || { printf 'there is no file or folder %s\\n' "$2" >&2; exit 1; }
            set -- "$1"
            if [ "$1" = . ]; then
              set --
              for child in ./* ./.[!.]* ./..?*; do
                [ ! -e "$child" ] && [ ! -L "$child" ] || [ "$child" = ./lost+found ] || set -- "$@" "$child"
              done
              [ $# -gt 0 ] || set -- --no-recursion .
            fi
            # GNU tar reads backslashes in an argument as escapes, unless its environment says not to.
            TAR_OPTIONS=--no-unquote tar -chf - "$@"
            printf whole
            """;

    private final ClaimPath source;
    private final Path destination;

    /** A source that is the claim's root, or ends in {@code /.}, stands for the folder's contents. */
    public Download(ClaimPath source, String target) {
        this.source = source;
        Path path = Path.of(target).toAbsolutePath();
        boolean named = !source.names().isEmpty() && !source.ending().equals(".");
        destination = named && (Files.isDirectory(path) || target.endsWith("/"))
                ? path.resolve(source.names().get(source.names().size() - 1))
                : path;
    }

    @Override
    public String claim() {
        return source.claim();
    }

    @Override
    public CopyTotals run(Shell shell) throws IOException, InterruptedException {
        Path near = destination;
        while (!Files.isDirectory(near)) {
            near = Objects.requireNonNull(near.getParent());
        }
        try (Scratch staging = new Scratch(
                        Files.createTempDirectory(near, ".croupier-cp-").normalize());
                Shell.Command command =
                        shell.exec(List.of("sh", "-ec", SCRIPT, "cp", source.relative(), source.toString()))) {
            Path content = staging.folder().resolve("content");
            CopyTotals copied = read(command.output(), content);
            boolean whole = new String(command.output().readAllBytes(), UTF_8).endsWith("whole");
            command.await();
            if (!whole) {
                throw new IOException("the copy was cut short");
            }
            for (Path above = near; above != null && Files.isDirectory(content); above = above.getParent()) {
                checkUnmixed(above);
            }
            check(content, destination);
            Files.createDirectories(destination.resolve("..").normalize());
            place(content, destination);
            return copied;
        }
    }

    private CopyTotals read(InputStream in, Path content) throws IOException {
        TarArchiveInputStream tar = new TarArchiveInputStream(in, TAR_RECORD_BYTES, UTF_8.name());
        CopyTotals copied = CopyTotals.NOTHING;
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            Path path = locate(entry.getName(), content);
            if (entry.isDirectory()) {
                Files.createDirectories(path);
                continue;
            }
            Files.createDirectories(Objects.requireNonNull(path.getParent()));
            if (entry.isLink()) {
                Files.copy(locate(entry.getLinkName(), content), path);
            } else if (entry.isSymbolicLink() || entry.isFIFO() || entry.isCharacterDevice() || entry.isBlockDevice()) {
                throw new IOException(entry.getName() + " is neither a file nor a folder");
            } else {
                Files.copy(tar, path);
            }
            copied = copied.plusFile(Files.size(path));
        }
        return copied;
    }

    /** The pod chooses the names, and must not choose where they land. */
    private Path locate(String name, Path content) throws IOException {
        Path root = Path.of(source.relative()).normalize();
        Path path = content.resolve(root.relativize(Path.of("./" + name).normalize()))
                .normalize();
        if (!path.startsWith(content)) {
            throw new IOException("the pod sent " + name + ", which is outside " + source);
        }
        return path;
    }

    private static void check(Path from, Path to) throws IOException {
        if (!Files.exists(to)) {
            return;
        }
        if (Files.isDirectory(from) != Files.isDirectory(to)) {
            throw new IOException(to
                    + (Files.isDirectory(to)
                            ? " is a folder, which a file cannot replace"
                            : " is a file, which a folder cannot replace"));
        }
        checkUnmixed(to);
        for (Path child : children(from)) {
            check(child, to.resolve(child.getFileName()));
        }
    }

    /** A folder in or under an output would be read with it. */
    private static void checkUnmixed(Path folder) throws IOException {
        if (Files.exists(folder.resolve(SUCCESS))) {
            throw new IOException(folder.normalize() + " already holds a job's output, and the two would be mixed."
                    + " Remove it, or copy to another folder");
        }
    }

    private static void place(Path from, Path to) throws IOException {
        if (!Files.isDirectory(to)) {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
            return;
        }
        for (Path child : children(from)) {
            place(child, to.resolve(child.getFileName()));
        }
    }

    /** With {@code _SUCCESS} last, since it says that the rest is there. */
    private static List<Path> children(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(path)) {
            return children.sorted(Comparator.comparing(child -> child.endsWith(SUCCESS)))
                    .toList();
        }
    }
}
