package dev.croupier.coordinator;

import dev.croupier.coordinator.job.Job;
import dev.croupier.coordinator.job.JobState;
import dev.croupier.coordinator.rpc.Reply;
import dev.croupier.proto.Acknowledged;
import dev.croupier.protocol.Authentication;
import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Takes a call to the job whose token it carries. */
public interface Router {
    Optional<Job> callersJob();

    /** The caller's job; or nothing, and the call has been refused. */
    default Optional<Job> admit(Reply<?> reply) {
        Optional<Job> job = callersJob();
        if (job.isEmpty()) {
            reply.refuse(Status.UNAUTHENTICATED, "the job has been closed");
            return job;
        }
        String build = Authentication.caller().build();
        String pinned = job.get().pinBuild(build);
        if (!pinned.equals(build)) {
            reply.refuse(
                    Status.PERMISSION_DENIED,
                    "the job runs on build " + pinned + " and this pod on " + build
                            + ": name an image that does not change");
            return Optional.empty();
        }
        return job;
    }

    /** Runs {@code handler} in the job's mailbox. It gives the reply then or later. */
    default <T> void defer(StreamObserver<T> observer, BiConsumer<JobState, Reply<T>> handler) {
        Reply<T> reply = new Reply<>(observer);
        admit(reply).ifPresent(job -> post(job, reply, handler));
    }

    default <T> void answer(StreamObserver<T> observer, Function<JobState, T> handler) {
        defer(observer, (job, reply) -> reply.send(handler.apply(job)));
    }

    default void acknowledge(StreamObserver<Acknowledged> observer, Consumer<JobState> handler) {
        answer(observer, job -> {
            handler.accept(job);
            return Acknowledged.getDefaultInstance();
        });
    }

    static <T> void post(Job job, Reply<T> reply, BiConsumer<JobState, Reply<T>> handler) {
        job.post(state -> {
            try {
                handler.accept(state, reply);
            } catch (RuntimeException e) {
                reply.refuse(Status.INTERNAL, "the job has failed");
                throw e;
            }
        });
    }
}
