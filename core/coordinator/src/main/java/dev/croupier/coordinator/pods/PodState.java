package dev.croupier.coordinator.pods;

import dev.croupier.coordinator.status.WaitReason;

/** What a launcher sees of one process. One that was seen running and then is not counts as disrupted. */
public sealed interface PodState {
    /** On its way, with nothing known to be wrong. */
    record Starting() implements PodState {}

    /**
     * Cannot start for now. It need not exist: its creation, or its volume's, may have been refused.
     *
     * @param message the cluster's own words
     */
    record Blocked(WaitReason reason, String message, Shortage shortage) implements PodState {
        public Blocked(WaitReason reason, String message) {
            this(reason, message, Shortage.NONE);
        }
    }

    record Running() implements PodState {}

    /**
     * Is being deleted or evicted, and still runs in its grace period. An executor may finish its tasks, and any other
     * process is replaced at once. However it then ends, it counts as disrupted.
     */
    record Stopping(String message) implements PodState {}

    /**
     * Has stopped for good.
     *
     * @param message how, for the user: "exit status 1", say, and its last words
     */
    record Ended(Cause cause, String message) implements PodState {}

    /** What a blocked process lacks that another job could give up. */
    enum Shortage {
        /** Nothing: a node selector that matches no node, say. */
        NONE,
        /** Quota or room that the end of other pods would free. */
        ROOM,
        /** Quota that only a deleted claim gives back. */
        CLAIMS
    }

    /** Whose fault an ending is. */
    enum Cause {
        /** By itself, with any exit status. */
        EXITED,
        /** OOMKilled, or its heap ran out. */
        OUT_OF_MEMORY,
        /** Evicted, preempted, deleted, or lost with its node. */
        DISRUPTED
    }
}
