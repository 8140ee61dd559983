package dev.croupier.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.protocol.Authentication;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * A stage boundary: one map task for each partition of the parent splits its records into buckets.
 *
 * <p>The shuffle is named by a fingerprint of its map code. That code holds its splits, captured values, partitioner
 * and the handles of the shuffles it reads, so the name covers all that is upstream, and a driver that runs again finds
 * the outputs of the first.
 */
public final class ShuffleDependency implements Dependency {
    private final Dataset parent;
    private final byte[] code;
    private final ShuffleHandle handle;

    public ShuffleDependency(Dataset parent, int buckets, MapCode mapCode) {
        this.parent = parent;
        this.code = Serialization.toBytes(mapCode);
        this.handle = new ShuffleHandle(fingerprint(code, parent.partitions(), buckets), parent.partitions(), buckets);
    }

    @Override
    public Dataset parent() {
        return parent;
    }

    public ShuffleHandle handle() {
        return handle;
    }

    /** The serialized {@link MapCode}. */
    public ByteBuffer code() {
        return ByteBuffer.wrap(code).asReadOnlyBuffer();
    }

    /** A copy of the map code. */
    public MapCode decode() {
        try {
            return (MapCode) Serialization.fromBytes(code);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String fingerprint(byte[] code, int maps, int buckets) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            // A job that is resumed under a tag that has moved must not read what another build wrote.
            digest.update(Authentication.BUILD.getBytes(UTF_8));
            digest.update(ByteBuffer.allocate(8).putInt(maps).putInt(buckets).array());
            return HexFormat.of().formatHex(digest.digest(code), 0, 16);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
