package dev.croupier.table.plan;

import java.util.Map;

/**
 * How the planner decides. Jobs use {@link #STANDARD}; tests force each choice, and cut small tables into many tasks.
 *
 * @param smallestPartitionBytes below this, one more task costs more than it saves
 * @param forced the choices that are made, or left, wherever that is correct
 */
public record Policy(long smallestPartitionBytes, Map<Choice, Boolean> forced) {
    public static final Policy STANDARD = new Policy(8 << 20, Map.of());

    /** Whether to make a choice that is correct either way. */
    public boolean makes(Choice choice, boolean pays) {
        return forced.getOrDefault(choice, pays);
    }
}
