package dev.croupier.cli.local;

import dev.croupier.coordinator.pods.PodState;
import java.util.concurrent.CompletableFuture;

/** What stands in for a pod on this machine. */
interface Child {
    /** Completes when it has stopped, and all that it printed has been passed on. */
    CompletableFuture<PodState.Ended> ending();

    /** Asks it to clean up and stop. */
    void stop();

    /** Ends it as abruptly as can be, when asking has not helped. */
    void kill();
}
