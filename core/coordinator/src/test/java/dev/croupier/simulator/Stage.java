package dev.croupier.simulator;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The code of a shuffle's maps, or of an action's result tasks. A task reads every output of each parent, as it does
 * for one bucket, a range of buckets or a broadcast, unless it has a slice of the first.
 *
 * @param firstMap the number of its first task among all the maps of the program, or -1 for results
 * @param blind whether its output ignores what it reads, so that its digest stays though its input changes
 * @param slices how many tasks it takes to read all the maps of its first parent
 */
record Stage(
        String name,
        int tasks,
        List<Stage> parents,
        int firstMap,
        Variation variation,
        boolean blind,
        Trait trait,
        int slices) {
    /** How a task's output varies from run to run. */
    enum Variation {
        NEVER,
        /** It has two outputs, so an old one may come back. */
        COIN,
        ALWAYS
    }

    /** What is special about a stage's first task. */
    enum Trait {
        NONE,
        NEEDS_WHOLE_POD,
        NEEDS_LARGER_POD,
        NEEDS_TOO_MUCH_MEMORY,
        FILLS_ANY_VOLUME,
        ALWAYS_THROWS,
        MEETS_BAD_DATA
    }

    boolean isShuffle() {
        return firstMap >= 0;
    }

    boolean reads(int task, String shuffleId, int map) {
        return !shuffleId.equals(parents.get(0).name())
                || map * slices / parents.get(0).tasks() == task % slices;
    }

    /** What a task puts out, given the sum of what it has read and its luck. */
    long compute(int task, long input, int roll) {
        long mixed = (blind ? 0 : input) + 31L * name.hashCode() + ((long) task << 20) + ((long) roll << 32);
        mixed = (mixed ^ (mixed >>> 31)) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 29);
    }

    String describe() {
        return name + ": " + tasks + " tasks, reads ["
                + parents.stream().map(Stage::name).collect(Collectors.joining(" ")) + "]"
                + (variation == Variation.NEVER ? "" : ", varies " + variation)
                + (blind ? ", blind" : "") + (slices > 1 ? ", in " + slices + " slices" : "")
                + (trait == Trait.NONE ? "" : ", " + trait);
    }
}
