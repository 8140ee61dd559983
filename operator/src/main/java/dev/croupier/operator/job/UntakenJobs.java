package dev.croupier.operator.job;

import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.ResourceAction;
import io.javaoperatorsdk.operator.processing.event.source.controller.ResourceEvent;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Announces again each job that has no conditions yet. When a job is deleted and at once created anew, the SDK can drop
 * the new one's event along with all it knew of that name, and the job would wait for ever.
 */
final class UntakenJobs extends SimpleInboundEventSource<ShuffleJob> {
    /** The SDK passes over any other kind of event for a name that it does not know. */
    void announce(Stream<ShuffleJob> jobs) {
        jobs.filter(job -> Optional.ofNullable(job.getStatus())
                        .map(ShuffleJobStatus::conditions)
                        .isEmpty())
                .map(job -> new ResourceEvent(ResourceAction.ADDED, ResourceID.fromResource(job), job))
                .forEach(getEventHandler()::handleEvent);
    }
}
