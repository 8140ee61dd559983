package dev.croupier.files.parquet;

import dev.croupier.failure.JobFailure;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.InvalidParquetMetadataException;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Verifies the checksums of pages, which DuckDB passes over. A chunk without any costs a header or two. */
public final class Checksums {
    private static final int HEADER_BUFFER = 512;

    private final Footer footer;
    private final FileChannel file;
    private final byte[] buffer = new byte[64 << 10];

    private Checksums(Footer footer, FileChannel file) {
        this.footer = footer;
        this.file = file;
    }

    /** Fails if a page of these chunks of a local file is not as it was written. */
    public static void verify(Path local, Footer footer, List<Footer.Chunk> chunks) {
        try (FileChannel file = FileChannel.open(local)) {
            Checksums checksums = new Checksums(footer, file);
            for (Footer.Chunk chunk : chunks) {
                checksums.verify(chunk);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void verify(Footer.Chunk chunk) throws IOException {
        InputStream pages =
                new BufferedInputStream(Channels.newInputStream(file.position(chunk.offset())), HEADER_BUFFER);
        boolean hasChecksums = false;
        for (long values = 0; values < chunk.values(); ) {
            PageHeader page;
            try {
                page = Util.readPageHeader(pages);
            } catch (IOException | InvalidParquetMetadataException e) {
                if (hasChecksums && file.isOpen()) {
                    throw damaged(chunk, "has no valid header");
                }
                // It may be of a newer kind than our library knows. DuckDB will judge.
                return;
            }
            hasChecksums |= page.isSetCrc();
            if (page.isSetCrc()) {
                verify(chunk, page, pages);
            } else if (hasChecksums || page.isSetDictionary_page_header()) {
                // Some writers give checksums to all pages but the dictionary.
                skip(chunk, page, pages);
            } else {
                return;
            }
            values += values(page);
        }
    }

    private void verify(Footer.Chunk chunk, PageHeader page, InputStream pages) throws IOException {
        CRC32 crc = new CRC32();
        for (int left = page.getCompressed_page_size(); left > 0; left -= buffer.length) {
            crc.update(buffer, 0, pages.readNBytes(buffer, 0, Math.min(left, buffer.length)));
        }
        if ((int) crc.getValue() != page.getCrc()) {
            throw damaged(chunk, "does not match its checksum");
        }
    }

    private void skip(Footer.Chunk chunk, PageHeader page, InputStream pages) throws IOException {
        try {
            pages.skipNBytes(page.getCompressed_page_size());
        } catch (EOFException e) {
            throw damaged(chunk, "runs past the end of the file");
        }
    }

    private static int values(PageHeader page) {
        if (page.isSetData_page_header_v2()) {
            return page.getData_page_header_v2().getNum_values();
        }
        return page.isSetData_page_header() ? page.getData_page_header().getNum_values() : 0;
    }

    private JobFailure damaged(Footer.Chunk chunk, String fault) {
        return JobFailure.badData(footer.path() + " is damaged: a page of column '"
                + footer.columns().get(chunk.column()).name() + "' " + fault + ". Replace the file");
    }
}
