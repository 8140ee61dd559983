package dev.croupier.files.parquet;

import dev.croupier.lines.FileBytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.io.function.Uncheck;

/** A local copy of a Parquet file that has holes in place of the column chunks that will not be read. */
public final class SparseCopy {
    /** Holds most footers whole. */
    private static final int FIRST_FETCH = 64 << 10;

    /** Fetching a hole this small costs less than the request that would follow it. */
    private static final int SMALLEST_HOLE = 32 << 10;

    private final FileBytes source;
    private final Path path;
    private long tailStart;
    private long fetched;

    /** Copies the footer. */
    public SparseCopy(FileBytes source, Path path) {
        this.source = source;
        this.path = path;
        try (FileChannel copy = FileChannel.open(
                path, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            tailStart = Math.max(0, source.size() - FIRST_FETCH);
            fetch(tailStart, source.size(), copy);
            long footerStart = Trailer.footerStart(copy, source.path());
            fetch(footerStart, tailStart, copy);
            tailStart = Math.min(tailStart, footerStart);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path path() {
        return path;
    }

    public long fetchedBytes() {
        return fetched;
    }

    /** Reads the footer, and if DuckDB would misread it, ends the copy in one that it will not. */
    public Footer footer() {
        Footer footer = Footer.read(path, source.path());
        if (footer.misleads()) {
            Uncheck.run(() -> Files.write(path, footer.restated(), StandardOpenOption.APPEND));
        }
        return footer;
    }

    /** Copies all the rest but these chunks, since DuckDB may also want Bloom filters and indexes. */
    public void fetchAllBut(List<Footer.Chunk> holes) {
        try (FileChannel copy = FileChannel.open(path, StandardOpenOption.WRITE)) {
            long position = 0;
            long holeStart = 0;
            long holeEnd = Integer.BYTES;
            for (Footer.Chunk hole : holes.stream()
                    .sorted(Comparator.comparingLong(Footer.Chunk::offset))
                    .toList()) {
                if (hole.offset() > holeEnd) {
                    position = skip(position, holeStart, holeEnd, copy);
                    holeStart = hole.offset();
                }
                holeEnd = Math.max(holeEnd, hole.offset() + hole.length());
            }
            fetch(skip(position, holeStart, holeEnd, copy), tailStart, copy);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Fetches up to a hole that is worth leaving, and returns the first offset that is still to be fetched. */
    private long skip(long position, long holeStart, long holeEnd, FileChannel copy) throws IOException {
        if (holeEnd - holeStart < SMALLEST_HOLE) {
            return position;
        }
        fetch(position, Math.min(holeStart, tailStart), copy);
        return holeEnd;
    }

    private void fetch(long start, long end, FileChannel copy) throws IOException {
        if (start < end) {
            try (InputStream range = source.open(start, end - start)) {
                fetched += range.transferTo(Channels.newOutputStream(copy.position(start)));
            }
        }
    }
}
