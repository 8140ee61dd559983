package dev.croupier.commit;

import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The files that an output is to get.
 *
 * @param results of each task's accepted attempt, in order. One with no rows replaces no partition
 * @param extension with its dot
 * @param columns the type of each by its name, in order, for the next write to compare with
 * @param options how the files are spelled, likewise
 * @param checkBeside refuses the files that are at the output as the commit is planned, and will stay
 */
public record Parts(
        List<Staged> results,
        String extension,
        Map<String, String> columns,
        Map<String, String> options,
        Consumer<List<String>> checkBeside) {
    /** Parts that have no columns, and fit beside anything. */
    public Parts(List<Staged> results, String extension) {
        this(results, extension, Map.of(), Map.of(), paths -> {});
    }
}
