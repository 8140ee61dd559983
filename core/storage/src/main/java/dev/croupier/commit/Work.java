package dev.croupier.commit;

import dev.croupier.storage.StoredFile;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * What a job was asked to do, and with which files. Two jobs with one digest are the same command run twice. Any thread
 * may use it.
 */
public final class Work {
    /** Sets, so that it does not matter how often or in which order a job lists its inputs. */
    private final Set<String> parts = new TreeSet<>();

    private final Set<String> versions = new TreeSet<>();
    private boolean described;

    /** Takes what decides what the job does, such as its spec and the digest of its jars. */
    public synchronized void describe(String... description) {
        parts.add(sha256(Stream.of(description)));
        described = true;
    }

    synchronized void read(List<StoredFile> files) {
        parts.add(sha256(files.stream().map(file -> file.size() + " " + file.location())));
        versions.add(sha256(files.stream().map(StoredFile::version)));
    }

    /** Empty for a program with no spec, whose work cannot be told from another's. */
    synchronized Optional<String> digest() {
        return described ? Optional.of(sha256(parts.stream()) + "-" + sha256(versions.stream())) : Optional.empty();
    }

    /** Whether two digests differ at most in the times or ETags of the inputs, as after fetching those again. */
    static boolean mayBeSame(String digest, String other) {
        return other.startsWith(digest.substring(0, digest.indexOf('-') + 1));
    }

    /** In hexadecimal digits, of the texts with a NUL between each two. */
    static String sha256(Stream<String> texts) {
        return DigestUtils.sha256Hex(texts.collect(Collectors.joining("\0")));
    }
}
