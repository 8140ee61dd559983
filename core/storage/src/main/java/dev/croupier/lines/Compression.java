package dev.croupier.lines;

import com.github.luben.zstd.ZstdInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** How a whole file is compressed. */
public enum Compression {
    NONE,
    GZIP,
    ZSTD;

    /** What the extension of a path says. */
    public static Compression of(String path) {
        return switch (path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "gz", "gzip" -> GZIP;
            case "zst", "zstd" -> ZSTD;
            default -> NONE;
        };
    }

    InputStream decompress(InputStream stored) throws IOException {
        return switch (this) {
            case NONE -> stored;
            // The JDK's own stream ends quietly where the header of a later member is cut or damaged.
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(stored)
                        .setDecompressConcatenated(true)
                        .get();
            case ZSTD -> new ZstdInputStream(stored);
        };
    }

    /** What a file's name ends in. */
    public String extension() {
        return switch (this) {
            case NONE -> "";
            case GZIP -> ".gz";
            case ZSTD -> ".zst";
        };
    }
}
