package dev.croupier.tables.model;

import dev.croupier.files.parquet.ColumnMetrics;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A file that a task has stored, and that no log names yet.
 *
 * @param path below the folder of its {@link WriteLayout}
 * @param keys the text of each of that layout's keys
 * @param metrics by the name of the column
 */
public record WrittenFile(
        String path, long bytes, long rows, List<@Nullable String> keys, Map<String, ColumnMetrics> metrics)
        implements Serializable {}
