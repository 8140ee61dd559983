package dev.croupier.files;

import dev.croupier.commit.SaveMode;
import java.util.List;

/**
 * A write, with its parameters and defaults filled in.
 *
 * @param sortBy the SQL of each ordering
 * @param targetFileSize in bytes, or 0 for none
 */
public record WriteSpec(
        String path,
        Format format,
        SaveMode mode,
        List<String> partitionBy,
        List<String> sortBy,
        long targetFileSize,
        FormatOptions options) {
    /** The one option that is not the format's. */
    public static final String MERGE_SCHEMA = "mergeSchema";
}
