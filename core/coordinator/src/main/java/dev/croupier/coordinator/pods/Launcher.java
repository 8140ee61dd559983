package dev.croupier.coordinator.pods;

import dev.croupier.coordinator.job.Inheritance;
import java.util.Map;

/**
 * Makes one job's processes: threads, child JVMs or pods. Whoever opened the job calls {@code
 * job.observe(launcher.converge(job.snapshot().wanted()))} whenever the job or one of its processes changes.
 */
public interface Launcher {
    /**
     * Starts what is wanted and was never started, and removes what is no longer wanted, without waiting for either. A
     * process that has ended is not started again: the coordinator asks for another, under a new id. A process of the
     * job's {@link Inheritance} counts as started. The server of an inherited volume starts without an executor.
     *
     * @return the state of each process by id, also of an unwanted one until it has stopped
     */
    Map<String, PodState> converge(Wanted wanted);
}
