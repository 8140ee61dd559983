package dev.croupier.coordinator.job;

import dev.croupier.coordinator.executors.ExecutorPool;
import dev.croupier.coordinator.pods.Drivers;
import dev.croupier.coordinator.pods.Pod;
import dev.croupier.coordinator.volumes.Volume;
import dev.croupier.coordinator.volumes.VolumePool;
import dev.croupier.scheduler.Event;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The wait, after a job is inherited, for its pods to say what they hold. Nothing is launched meanwhile, because it
 * might be done already. Adoption itself needs no order and has no deadline: see {@link Event.LeftoversFound}.
 */
final class Recovery {
    static final Duration LIMIT = Duration.ofSeconds(30);

    private final InstantSource clock;
    private final Drivers drivers;
    private final VolumePool volumes;
    private final ExecutorPool executors;
    private final Set<String> submitted = new HashSet<>();
    /** Null until the driver has said which they are. */
    private @Nullable List<String> openActions;

    private Instant deadline;
    private boolean underWay;

    Recovery(InstantSource clock, JobResources resources, Inheritance inheritance) {
        this.clock = clock;
        drivers = resources.drivers();
        volumes = resources.volumes();
        executors = resources.executors();
        underWay = !inheritance.equals(Inheritance.NONE);
        deadline = clock.instant().plus(LIMIT);
    }

    boolean isUnderWay() {
        return underWay;
    }

    void driverHasOpen(List<String> actionIds) {
        openActions = actionIds;
    }

    void submitted(String actionId) {
        if (underWay) {
            submitted.add(actionId);
        }
    }

    /** A pod cannot report before it has started. */
    void postpone() {
        deadline = clock.instant().plus(LIMIT);
    }

    /** The pods that have yet to report. */
    Stream<Pod> awaited() {
        boolean driverReported = openActions != null && submitted.containsAll(openActions);
        return Stream.of(
                        Stream.of(drivers.pod()).filter(driver -> driver.mayHoldWork() && !driverReported),
                        volumes.serversOwingInventory(),
                        executors.unreported())
                .flatMap(pods -> pods);
    }

    /** Ends the wait if it is time, and says whether it has just done so. */
    boolean conclude() {
        if (!underWay) {
            return false;
        }
        // This has its own bound, since a volume that stays without a server is retired.
        if (volumes.serversOwingInventory()
                .anyMatch(server ->
                        !server.hasStarted() && (server.blocked().isEmpty() || Volume.awaitsItsTurn(server)))) {
            postpone();
        }
        underWay = awaited().findAny().isPresent() && clock.instant().isBefore(deadline);

        return !underWay;
    }
}
