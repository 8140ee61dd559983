package dev.croupier.tables.model;

import dev.croupier.storage.Location;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * A Parquet file that counts in one version of a table.
 *
 * @param rows with the deleted ones, or -1 if the log does not say
 * @param constants the SQL of the columns whose value is that of the file's partition, by name
 */
public record LiveFile(Location location, long bytes, long rows, Map<String, String> constants, List<Deletes> deletes)
        implements Serializable {}
