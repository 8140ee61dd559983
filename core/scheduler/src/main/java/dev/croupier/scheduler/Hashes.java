package dev.croupier.scheduler;

import com.google.common.hash.Hashing;
import com.google.common.hash.Hasher;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.stream.Stream;

/** Names that are made from contents, and so mean the same to every scheduler that a job has. */
final class Hashes {
    private Hashes() {}

    static String hex(Stream<String> parts, int bytes) {
        return HexFormat.of().formatHex(of(parts), 0, bytes);
    }

static byte[] of(Stream<String> parts) { Hasher digest = Hashing.sha256().newHasher(); parts.forEachOrdered(part -> digest.putString(part + "\n", UTF_8)); return digest.hash().asBytes(); }
}
