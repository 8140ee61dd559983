package dev.croupier.planner.exchange;

/** How the planner decides between plans that are all correct. */
public interface Policy {
    Policy STANDARD = new Policy() {};

    /** Below this, one more task costs more than it saves. */
    default long smallestPartitionBytes() {
        return 8 << 20;
    }

    /** How often tasks have run out of memory. Each time makes those that are planned from now on smaller. */
    default int memoryPressure() {
        return 0;
    }

    /** Whether to make a choice, given whether the sizes say that it pays. */
    default boolean makes(Choice choice, boolean pays) {
        return pays;
    }
}
