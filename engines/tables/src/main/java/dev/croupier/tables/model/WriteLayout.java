package dev.croupier.tables.model;

import dev.croupier.storage.Location;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Where and how a table wants new files.
 *
 * @param defaults the SQL of what a column is if the rows lack it, unless that is NULL
 * @param hiveStyle whether the keys' columns are left out of the files, which lie in {@code key=value} folders
 */
public record WriteLayout(Location folder, List<Key> keys, boolean hiveStyle, Map<String, String> defaults) {
    /**
     * One part of a file's partition.
     *
     * @param spelling as {@code partitionBy} has it
     * @param source the name of a column, and then those of the fields inside it
     * @param template the SQL of the source as text, with {@code %1$s} for its value
     * @param transform what makes the key of that text, unless it is the key
     */
    public record Key(String spelling, List<String> source, String template, Optional<Transform> transform) {}

    /** Equal ones compute the same. */
    public interface Transform extends UnaryOperator<String>, Serializable {}
}
