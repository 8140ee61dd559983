package dev.croupier.coordinator;

import dev.croupier.proto.Failure;
import dev.croupier.scheduler.Event;
import dev.croupier.scheduler.RunnableStage;
import java.time.Instant;
import java.util.List;

/** What the parts of a job need from the whole. */
interface JobContext {
    /** The time for deadlines: see {@link WakingClock}. */
    Instant now();

    /** Gives the scheduler an event, and carries out its decisions before returning. */
    void tell(Event event);

    List<RunnableStage> runnableStages();

    /** {@code executors.max}, as it is now. */
    int maxExecutors();

    Journal journal();

    /** Has the job fail once the current step is over. */
    void doom(Failure failure);
}
