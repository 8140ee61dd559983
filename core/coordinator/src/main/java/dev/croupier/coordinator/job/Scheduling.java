package dev.croupier.coordinator.job;

import dev.croupier.coordinator.executors.Dispatcher;
import dev.croupier.coordinator.executors.ExecutorPod;
import dev.croupier.coordinator.executors.ExecutorPool;
import dev.croupier.coordinator.executors.MemoryLadder;
import dev.croupier.coordinator.pods.Drivers;
import dev.croupier.coordinator.rpc.Messages;
import dev.croupier.coordinator.rpc.Reply;
import dev.croupier.coordinator.volumes.Volume;
import dev.croupier.coordinator.volumes.VolumePool;
import dev.croupier.proto.Chunk;
import dev.croupier.proto.SubmitActionRequest;
import dev.croupier.proto.TaskReport;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.DAGScheduler;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.RunnableStage;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The loop around a job's {@link DAGScheduler}. It tells that the events which the job's parts return, and hands each
 * decision to the parts that it concerns. A part that takes a decision returns no event, so nothing here is reentered.
 */
final class Scheduling {
    private final DAGScheduler scheduler;
    private final InstantSource clock;
    private final OpenActions actions;
    private final Drivers drivers;
    private final VolumePool volumes;
    private final ExecutorPool executors;
    private final MemoryLadder ladder;
    private final Consumer<Decision> listener;
    private boolean stopped;

    /** @param listener sees each decision before it is carried out */
    Scheduling(
            DAGScheduler scheduler,
            InstantSource clock,
            OpenActions actions,
            JobResources resources,
            MemoryLadder ladder,
            Consumer<Decision> listener) {
        this.scheduler = scheduler;
        this.clock = clock;
        this.actions = actions;
        drivers = resources.drivers();
        volumes = resources.volumes();
        executors = resources.executors();
        this.ladder = ladder;
        this.listener = listener;
    }

    List<RunnableStage> stages() {
        return scheduler.runnableStages();
    }

    void tell(List<Event> events) {
        events.forEach(this::tell);
    }

    void tell(Event event) {
        if (!stopped) {
            for (Decision decision : scheduler.handle(event, clock.instant())) {
                listener.accept(decision);
                carryOut(decision);
            }
        }
    }

    /** From now on the scheduler hears nothing, since it may be what broke. */
    void stop() {
        stopped = true;
    }

    void submit(SubmitActionRequest request, Reply<Chunk> reply) {
        if (actions.open(request, reply)) {
            tell(Messages.submitted(request.getAction()));
            actions.heldResults(request).ifPresent(this::tell);
        }
    }

    void report(TaskReport report) {
        executors
                .filledBy(report)
                .filter(volume -> volumes.overflowed(volume, report.getAttemptId()))
                .ifPresent(this::evictFrom);
        tell(executors.ended(report));
    }

    void superviseActions() {
        tell(actions.abandoned());
        actions.sendDueFailures();
    }

    void dispatch(Dispatcher dispatcher) {
        volumes.expect(stages());
        dispatcher.withinLimit().forEach(executor -> fill(executor, dispatcher));
        tell(dispatcher.trim(stages()));
        if (!volumes.toClear().isEmpty() && dispatcher.launchesMaps(stages())) {
            volumes.toClear().forEach(this::evictFrom);
        }
        tell(dispatcher.launch(stages()));
    }

    /** Gives an executor a task for each free slot, as far as there are any. */
    void fill(ExecutorPod executor, Dispatcher dispatcher) {
        while (!stopped && executor.hasFreeSlot()) {
            Optional<Event> offer = dispatcher.offer(executor, stages());
            if (offer.isEmpty()) {
                return;
            }
            tell(offer.get());
        }
    }

    private void evictFrom(Volume volume) {
        int before = volume.pendingDeletions();
        tell(volumes.roomOn(volume));
        volumes.evicted(volume, volume.pendingDeletions() - before);
    }

    private void carryOut(Decision decision) {
        if (decision instanceof Decision.AttemptLaunched launched) {
            Attempt attempt = launched.attempt();
            volumes.started(attempt);
            executors.launched(
                    attempt,
                    actions.started(attempt)
                            .setAlone(ladder.runsAlone(attempt.stageId()))
                            .build());
        } else if (decision instanceof Decision.AttemptResumed resumed) {
            volumes.started(resumed.attempt());
            actions.started(resumed.attempt());
            executors.resumed(resumed.attempt());
        } else if (decision instanceof Decision.AttemptClosed closed) {
            volumes.closed(closed);
            executors.closed(closed);
            if (closed instanceof Decision.AttemptAccepted) {
                drivers.progressed();
            } else if (closed instanceof Decision.AttemptFailed) {
                actions.stopped(closed.attempt().id());
            }
        } else if (decision instanceof Decision.DeleteOutput delete) {
            volumes.discard(delete.output());
        } else if (decision instanceof Decision.ActionEnded ended) {
            actions.ended(ended);
        }
    }
}
