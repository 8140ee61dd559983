package dev.croupier.files.read;

import java.util.Map;
import java.util.Set;

/**
 * How many rows a read has, roughly, and what is known of its columns, by name.
 *
 * @param pruning the columns by whose values a scan could leave out much, and more than DuckDB would by itself
 * @param columnar whether a few columns are read at a small part of the cost of all
 */
public record TableStatistics(
        double rows, Map<String, ColumnStatistics> columns, Set<String> pruning, boolean columnar) {}
