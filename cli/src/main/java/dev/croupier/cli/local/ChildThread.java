package dev.croupier.cli.local;

import dev.croupier.coordinator.pods.PodState;
import dev.croupier.failure.Faults;
import dev.croupier.protocol.JobProcess;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** One of a job's processes as a thread of this JVM. */
final class ChildThread implements Child {
    private final CompletableFuture<JobProcess> process = new CompletableFuture<>();
    private final CompletableFuture<PodState.Ended> ending = new CompletableFuture<>();
    private final Thread thread;

    /** Makes the process on its own thread too, so that several start side by side. */
    ChildThread(String id, Supplier<JobProcess> maker) {
        thread = new Thread(() -> ending.complete(run(maker)), id);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public CompletableFuture<PodState.Ended> ending() {
        return ending;
    }

    @Override
    public void stop() {
        var unused = process.thenAccept(JobProcess::stop);
    }

    @Override
    public void kill() {
        thread.interrupt();
    }

    private PodState.Ended run(Supplier<JobProcess> maker) {
        try {
            process.complete(maker.get());
            process.join().run();
            return new PodState.Ended(PodState.Cause.EXITED, "its thread ended");
        } catch (Throwable thrown) {
            LoggerFactory.getLogger(ChildThread.class).error("Giving up", thrown);
            return new PodState.Ended(
                    Faults.isOutOfMemory(thrown) ? PodState.Cause.OUT_OF_MEMORY : PodState.Cause.EXITED,
                    Faults.message(thrown));
        }
    }
}
