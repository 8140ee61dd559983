package dev.croupier.commit;

/** Keeps a job from being ended from outside, by a deadline or a signal, between a commit point and its last change. */
public interface CommitGate {
    /** For a job that nothing ends from outside. */
    CommitGate OPEN = new CommitGate() {
        @Override
        public void enter() {}

        @Override
        public void leave() {}
    };

    /**
     * Comes before a commit point, and before completing a commit that is the job's own. It throws to refuse, and then
     * nothing is published. A job of steps may enter several times and never leaves, since its commits end it. Threads
     * of a program may be inside side by side.
     */
    void enter();

    /** Matches one {@link #enter}, after a commit that the program goes on from. */
    void leave();
}
