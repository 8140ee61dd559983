package dev.croupier.cli.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.cli.cluster.ClusterFault;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.io.IOUtils;

/** From this machine to a claim, as a tar stream whose last entry says that it is whole. */
public final class Upload implements Transfer {
    /** Paths reach it only as arguments. */
    private static final String SCRIPT = """
            target=$1 name=$2 into=$3
            fail() { printf '%s\\n' "$1" >&2; exit 1; }
            umask 002
            if [ -n "$name" ] && { [ -d "$target" ] || [ "$into" = true ]; }; then target=$target/$name; fi
            near=$target
            until [ -d "$near" ]; do near=${near%/*}; done
            staging=$near/$4
            trap '' PIPE
            trap 'rm -rf "$staging"' EXIT
            mkdir "$staging"
            (cd "$staging" && tar -xf - && cat >/dev/null)
            [ -e "$staging/whole" ] || fail "the copy was cut short"
            unmixed() {
              [ ! -e "$1/_SUCCESS" ] || fail "${1#./} already holds a job's output, and the two would be mixed"
            }
            check() {
              [ -e "$2" ] || return 0
              if [ ! -d "$1" ]; then
                [ ! -d "$2" ] || fail "${2#./} is a folder, which a file cannot replace"
                return 0
              fi
              [ -d "$2" ] || fail "${2#./} is a file, which a folder cannot replace"
              unmixed "$2"
              for child in "$1"/* "$1"/.[!.]* "$1"/..?*; do
                [ ! -e "$child" ] || check "$child" "$2/${child##*/}"
              done
            }
            place() {
              if [ ! -d "$2" ]; then mv -f "$1" "$2"; return; fi
              for child in "$1"/* "$1"/.[!.]* "$1"/..?*; do
                [ ! -e "$child" ] || [ "$child" = "$1/_SUCCESS" ] || place "$child" "$2/${child##*/}"
              done
              [ ! -e "$1/_SUCCESS" ] || mv -f "$1/_SUCCESS" "$2/"
            }
            above=$near
            while [ -d "$staging/content" ] && unmixed "$above" && [ "$above" != "${above%/*}" ]; do above=${above%/*}; done
            check "$staging/content" "$target"
            mkdir -p "${target%/*}"
            place "$staging/content" "$target"
            """;

    private final Path source;
    private final String name;
    private final ClaimPath target;
    private final List<Path> paths;

    /** Lists and checks what is to be copied. A source that ends in {@code /.} stands for the folder's contents. */
    public Upload(String source, ClaimPath target) throws IOException {
        this.source = Path.of(source);
        this.target = target;
        String last = String.valueOf(this.source.getFileName());
        this.name = this.source.getFileName() == null || last.equals(".") || last.equals("..") ? "" : last;
        if (!Files.exists(this.source)) {
            throw ClusterFault.refused("there is no file or folder " + source);
        }
        try (Stream<Path> walk = Files.walk(this.source, FileVisitOption.FOLLOW_LINKS)) {
            paths = walk.toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        for (Path path : paths) {
            if (!Files.isReadable(path) || !(Files.isDirectory(path) || Files.isRegularFile(path))) {
                throw ClusterFault.refused(path + " is not a file or folder that can be read");
            }
        }
    }

    @Override
    public String claim() {
        return target.claim();
    }

    @Override
    public CopyTotals run(Shell shell) throws IOException, InterruptedException {
        boolean intoFolder = target.ending().isEmpty() || target.ending().equals(".");
        String staging = ".croupier-cp-" + UUID.randomUUID();
        try (Shell.Command command = shell.exec(
                List.of("sh", "-ec", SCRIPT, "cp", target.relative(), name, Boolean.toString(intoFolder), staging))) {
            CopyTotals copied;
            try (OutputStream input = command.input()) {
                copied = write(new BufferedOutputStream(input, 1 << 16));
            } catch (IOException e) {
                // If the other end stopped first, its reason is the better one.
                try {
                    command.await();
                } catch (IOException remote) {
                    throw e instanceof FileSystemException ? e : remote;
                }
                throw e;
            }
            command.await();
            return copied;
        }
    }

    private CopyTotals write(OutputStream out) throws IOException {
        TarArchiveOutputStream tar = new TarArchiveOutputStream(out, UTF_8.name());
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
        tar.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_STAR);
        CopyTotals copied = CopyTotals.NOTHING;
        for (Path path : paths) {
            String inside = path.equals(source) ? "" : "/" + source.relativize(path);
            boolean folder = Files.isDirectory(path);
            TarArchiveEntry entry = new TarArchiveEntry("content" + inside + (folder ? "/" : ""));
            entry.setMode(folder || Files.isExecutable(path) ? 0775 : 0664);
            entry.setSize(folder ? 0 : Files.size(path));
            tar.putArchiveEntry(entry);
            if (!folder) {
                copy(path, entry.getSize(), tar);
                copied = copied.plusFile(entry.getSize());
            }
            tar.closeArchiveEntry();
        }
        tar.putArchiveEntry(new TarArchiveEntry("whole"));
        tar.closeArchiveEntry();
        tar.finish();
        out.flush();
        return copied;
    }

    private static void copy(Path file, long size, OutputStream tar) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            if (IOUtils.copyLarge(in, tar, 0, size) != size || in.read() >= 0) {
                throw new FileSystemException(file.toString(), null, "it changed while it was copied");
            }
        }
    }
}
