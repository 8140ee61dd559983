package dev.croupier.lineage;

import dev.croupier.protocol.Authentication;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.SerializationUtils;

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
        this.code = SerializationUtils.serialize(mapCode);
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
        return SerializationUtils.deserialize(code);
    }

    private static String fingerprint(byte[] code, int maps, int buckets) {
        // A job that is resumed under a tag that has moved must not read what another build wrote.
        MessageDigest digest = DigestUtils.updateDigest(DigestUtils.getSha256Digest(), Authentication.BUILD);
        digest.update(ByteBuffer.allocate(8).putInt(maps).putInt(buckets).array());
        return HexFormat.of().formatHex(digest.digest(code), 0, 16);
    }
}
