package dev.croupier.shuffle.write;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapStatus;
import dev.croupier.shuffle.format.MapFile;
import dev.croupier.shuffle.format.ShuffleHandle;
import dev.croupier.shuffle.format.ShuffleVolume;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;

/** Writes one map attempt's buckets as a {@link MapFile}.  */
public final class HashShuffleWriter implements MapOutputWriter {
    private static final int DIGEST_BYTES = 16;

    private final ShuffleHandle shuffle;
    private final MapLocation location;
    private final String inputVersion;
    private final UnfinishedFile file;
    private final DataOutputStream out;
    private final long[] offsets;

    /** Where the index of each finished run starts. */
    private final List<Long> runs = new ArrayList<>();

    private final byte[] chunk = new byte[MapFile.CHUNK_BYTES];
    private final Hasher digest = Hashing.sha256().newHasher();
    private int bucket;
    private long position;
    private long bytes;
    private long records;
    private long dataBytes;

    public HashShuffleWriter(
            ShuffleVolume volume, ShuffleHandle shuffle, int mapIndex, String attemptId, String inputVersion)
            throws IOException {
        this.inputVersion = inputVersion;
        this.shuffle = shuffle;
        location = MapLocation.newBuilder()
                .setMapIndex(mapIndex)
                .setAttemptId(attemptId)
                .setVolumeId(volume.id())
                .build();
        offsets = new long[shuffle.buckets() + 1];
        file = new UnfinishedFile(volume.id(), volume.file(shuffle.id(), mapIndex, attemptId));
        out = new DataOutputStream(new BufferedOutputStream(file, MapFile.CHUNK_BYTES / 2));
    }

    @Override
    public void addSegment(int nextBucket, InputStream in) throws IOException {
        Objects.checkIndex(nextBucket, shuffle.buckets());
        if (nextBucket < bucket) {
            endRun();
        }
        moveTo(nextBucket);
        writeChunk(in.readNBytes(chunk, 0, chunk.length), true);
        for (int length; (length = in.readNBytes(chunk, 0, chunk.length)) > 0; ) {
            writeChunk(length, false);
        }
    }

    @Override
    public void addRecords(long count, long inMemory) {
        records += count;
        dataBytes += inMemory;
    }

    /**
     * Adds the indexes and renames the file into place. It is not forced to disk: what a power cut damages fails its
     * checksum, and is computed again.
     */
    @Override
    public MapStatus finish() throws IOException {
        if (position > offsets[0]) {
            endRun();
        }
        writeEntries(runs.stream().mapToLong(Long::longValue).toArray());
        writeEntries(~runs.size());
        MapStatus status = MapStatus.newBuilder()
                .setInputVersion(inputVersion)
                .setShuffleId(shuffle.id())
                .setLocation(location)
                .setBytes(bytes)
                .setRecords(records)
                .setDataBytes(dataBytes)
                .setDigest(ByteString.copyFrom(digest.hash().asBytes(), 0, DIGEST_BYTES))
                .build();
        out.write(MapFile.trailer(status));
        out.flush();
        file.finish();
        return status;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private void endRun() throws IOException {
        moveTo(shuffle.buckets());
        runs.add(position);
        writeEntries(offsets);
        bucket = 0;
        offsets[0] = position;
    }

    private void writeEntries(long... values) throws IOException {
        out.write(MapFile.entries(location.getAttemptId(), position, values));
        position += (long) values.length * MapFile.ENTRY_BYTES;
    }

    private void moveTo(int nextBucket) {
        Arrays.fill(offsets, bucket + 1, nextBucket + 1, position);
        bucket = nextBucket;
    }

    private void writeChunk(int length, boolean startsSegment) throws IOException {
        int header = startsSegment ? length | MapFile.STARTS_SEGMENT : length;
        int checksum = MapFile.chunkChecksum(position, startsSegment, chunk, length);
        out.writeInt(header);
        out.writeInt(checksum);
        out.write(chunk, 0, length);
        position += MapFile.HEADER_BYTES + length;
        bytes += length;

        // Two CRCs of different polynomials give the digest 64 bits of each chunk, far cheaper than hashing it all.
        CRC32 second = new CRC32();
        second.update(chunk, 0, length);
        digest.putInt(bucket).putInt(header).putInt(checksum).putInt((int) second.getValue());
    }
}
