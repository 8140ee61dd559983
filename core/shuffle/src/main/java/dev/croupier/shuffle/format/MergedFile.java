package dev.croupier.shuffle.format;

import dev.croupier.proto.FetchRequest;
import dev.croupier.proto.MapLocation;
import dev.croupier.proto.MapOutputs;
import dev.croupier.proto.ShuffleDescriptor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.slf4j.LoggerFactory;

/**
 * A copy of some map files of one volume, bucket by bucket, so that a reducer reads them all at once. It is named after
 * the first, and goes with that. Since the map files stay, nothing depends on it: the scheduler knows of no merging, and
 * whatever is missing or damaged here is read from them. A fetch gets the same chunks either way.
 *
 * <pre>
 * members  length (4)  checksum (4)  a MapOutputs
 * index    an entry for where each section starts, and one for where the last ends
 * section  the pieces of one bucket, and a checksum (4); or nothing, for a bucket that is too large
 * piece    its member (4)  where it is in that one's file (8)  length (4)  its chunks
 * </pre>
 */
public final class MergedFile {
    /** The most that a fetch reads at once. Of more, each member's share is worth a read of its own. */
    public static final int MOST_READ_BYTES = 2 << 20;

    public static final int MOST_MEMBERS = 64;
    static final int PIECE_HEADER_BYTES = 16;
    private static final int LEAST_MEMBERS = 16;

    /** With fewer, the copy costs more reads than it saves. */
    private static final int LEAST_BUCKETS = 128;

    private record Piece(long start, ByteBuffer bytes) {}

    private record Pieces(List<Piece> all) implements Extents {
        @Override
        public int count() {
            return all.size();
        }

        @Override
        public long start(int piece) {
            return all.get(piece).start();
        }

        @Override
        public long end(int piece) {
            return start(piece) + all.get(piece).bytes().limit();
        }

        @Override
        public void read(int piece, ByteBuffer bytes, long position) {
            bytes.put(all.get(piece).bytes().slice((int) (position - start(piece)), bytes.remaining()));
        }

        @Override
        public void close() {}
    }

    private MergedFile() {}

    /** Whether so many outputs of a shuffle are merged, if their buckets are small. */
    public static boolean mayPay(ShuffleDescriptor shuffle, int outputs) {
        return outputs >= LEAST_MEMBERS && shuffle.getBuckets() >= LEAST_BUCKETS;
    }

    /** The requested buckets of each member, by its attempt. Empty if the map files must be read instead. */
    static Map<String, Extents> read(ShuffleVolume volume, FetchRequest request, MapLocation first, long memory) {
        Path path = ShuffleVolume.merged(
                volume.file(request.getShuffle().getId(), first.getMapIndex(), first.getAttemptId()));
        if (!Files.isRegularFile(path)) {
            return Map.of();
        }
        try (FileChannel file = FileChannel.open(path)) {
            ByteBuffer header = read(file, 0, MapFile.HEADER_BYTES);
            ByteBuffer members = read(file, MapFile.HEADER_BYTES, header.getInt(0));
            check(header.getInt(Integer.BYTES), 0, members);
            long index = (long) MapFile.HEADER_BYTES + members.limit();
            long[] starts = OpenMapFile.entries(
                    file,
                    first.getAttemptId(),
                    index + (long) request.getFromBucket() * MapFile.ENTRY_BYTES,
                    request.getToBucket() - request.getFromBucket() + 1);
            return starts[starts.length - 1] - starts[0] > Math.min(memory, MOST_READ_BYTES)
                    ? Map.of()
                    : pieces(file, starts, MapOutputs.parseFrom(members).getLocationsList());
        } catch (IOException e) {
            LoggerFactory.getLogger(MergedFile.class).debug("Cannot use {}: {}", path, e.toString());
            return Map.of();
        }
    }

    static int checksum(long position, ByteBuffer bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(ByteBuffer.allocate(Long.BYTES).putLong(0, position));
        checksum.update(bytes.duplicate());
        return (int) checksum.getValue();
    }

    private static Map<String, Extents> pieces(FileChannel file, long[] starts, List<MapLocation> members)
            throws IOException {
        ByteBuffer sections = read(file, starts[0], (int) (starts[starts.length - 1] - starts[0]));
        List<List<Piece>> found = new ArrayList<>();
        members.forEach(member -> found.add(new ArrayList<>()));
        for (int bucket = 0; bucket + 1 < starts.length; bucket++) {
            int at = (int) (starts[bucket] - starts[0]);
            int end = (int) (starts[bucket + 1] - starts[0]) - Integer.BYTES;
            if (end < at) {
                return Map.of();
            }
            check(sections.getInt(end), starts[bucket], sections.slice(at, end - at));
            while (at < end) {
                int length = sections.getInt(at + Integer.BYTES + Long.BYTES);
                found.get(sections.getInt(at))
                        .add(new Piece(
                                sections.getLong(at + Integer.BYTES), sections.slice(at + PIECE_HEADER_BYTES, length)));
                at += PIECE_HEADER_BYTES + length;
            }
        }
        Map<String, Extents> extents = new HashMap<>();
        for (int member = 0; member < members.size(); member++) {
            found.get(member).sort(Comparator.comparingLong(Piece::start));
            extents.put(members.get(member).getAttemptId(), new Pieces(found.get(member)));
        }
        return extents;
    }

    private static void check(int checksum, long position, ByteBuffer bytes) throws OutputLost {
        if (checksum != checksum(position, bytes)) {
            throw new OutputLost();
        }
    }

    private static ByteBuffer read(FileChannel file, long position, int length) throws IOException {
        if (length < 0 || length > MOST_READ_BYTES) {
            throw new OutputLost();
        }
        ByteBuffer bytes = ByteBuffer.allocate(length);
        OpenMapFile.read(file, bytes, position);
        return bytes.flip();
    }
}
