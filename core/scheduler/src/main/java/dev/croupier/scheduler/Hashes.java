package dev.croupier.scheduler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.stream.Stream;

/** Names that are made from contents, and so mean the same to every scheduler that a job has. */
final class Hashes {
    private Hashes() {}

    static String hex(Stream<String> parts, int bytes) {
        return HexFormat.of().formatHex(of(parts), 0, bytes);
    }

    static byte[] of(Stream<String> parts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            parts.forEachOrdered(part -> digest.update((part + "\n").getBytes(UTF_8)));
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
