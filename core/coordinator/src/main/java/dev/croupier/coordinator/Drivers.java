package dev.croupier.coordinator;

import dev.croupier.coordinator.PodState.Ended;
import dev.croupier.failure.FailureReason;
import dev.croupier.protocol.Failures;
import java.util.Optional;

/** A job's drivers, one at a time. Each runs the program from its start, and finds the shuffles that are finished. */
final class Drivers {
    static final int CRASH_LIMIT = 3;
    static final int START_OVER_LIMIT = 10;

    private final JobContext job;
    private final Ids ids;
    private final OpenActions actions;
    private final Restarts restarts;
    private Pod pod;
    private String news = "the driver is starting";
    private int startsOver;

    Drivers(JobContext job, Ids ids, OpenActions actions, Advice advice, Optional<String> inherited) {
        this.job = job;
        this.ids = ids;
        this.actions = actions;
        restarts = new Restarts("the driver", CRASH_LIMIT, FailureReason.PROGRAM_FAILED, advice::driverMemory);
        pod = inherited.map(Pod::inherited).orElseGet(() -> new Pod(ids.next("driver")));
    }

    Pod pod() {
        return pod;
    }

    /** Why there is no driver yet, if nothing blocks it. */
    String news() {
        return news;
    }

    /** Notes a sign of life, and says whether it comes from the driver that counts. */
    boolean hear(String driverId) {
        boolean current = pod.id.equals(driverId);
        if (current) {
            pod.heard(job.now());
        }
        return current;
    }

    void supervise() {
        Optional<Ended> ending = pod.ending(job.now()).or(pod::stopping);
        ending.ifPresent(ended -> {
            job.journal().podLost();
            restarts.charge(ended).ifPresentOrElse(job::doom, () -> restart("the last one ended: " + ended.message()));
        });
    }

    void startOver(String why) {
        if (++startsOver < START_OVER_LIMIT) {
            restart(why);
        } else {
            job.doom(Failures.of(
                    FailureReason.PROGRAM_FAILED, "the program had to start over " + startsOver + " times: " + why));
        }
    }

    void progressed() {
        restarts.forgiveDisruptions();
    }

    /** Lets the driver go, and names the next. */
    void replace() {
        actions.cancelAll();
        pod = new Pod(ids.next("driver"));
        news = "the driver is starting";
    }

    private void restart(String why) {
        replace();
        news = "the driver is starting again, because " + why;
        job.journal().notice("DriverReplaced", news);
    }
}
