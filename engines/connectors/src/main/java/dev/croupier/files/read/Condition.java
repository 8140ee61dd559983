package dev.croupier.files.read;

import java.util.Set;

/**
 * A deterministic condition that every wanted row meets. A scan may use it to leave files out, and still gives rows
 * that fail it.
 *
 * @param columns the columns that {@code sql} names, spelt as in the schema
 */
public record Condition(String sql, Set<String> columns) {}
