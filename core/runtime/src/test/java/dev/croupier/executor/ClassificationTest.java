package dev.croupier.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.failure.Disruption;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.failure.StorageFull;
import dev.croupier.failure.TaskOutOfMemory;
import dev.croupier.proto.TaskReport;
import dev.croupier.shuffle.write.VolumeFull;
import io.grpc.Status;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ClassificationTest {
    private final TaskAttempt attempt = new TaskAttempt("attempt", 0);

    @ParameterizedTest
    @EnumSource
    void aFaultThatMustRepeatKeepsItsReasonHoweverItIsWrapped(FailureReason reason) {
        TaskReport report = classify(new IllegalStateException(new JobFailure(reason, "no good").at("step 2")));

        assertThat(report.getFatal().getReason().name()).isEqualTo(reason.name());
        assertThat(report.getFatal().getMessage()).isEqualTo("step 2: no good");
    }

    @Test
    void memoryAndDiskAreToldFromOtherFaults() {
        IOException full = new IOException("IO Error: Could not write file \"x\": No space left on device");

        assertThat(classify(new UncheckedIOException("step 4", full)).hasDiskFull())
                .isTrue();
        assertThat(classify(new TaskOutOfMemory("step 3: full", new IOException()))
                        .getOutOfMemory())
                .isEqualTo("step 3: full");
        assertThat(classify(new OutOfMemoryError("Java heap space")).getOutOfMemory())
                .contains("Java heap space");
        assertThat(classify(new ArithmeticException("/ by zero")).getTaskFault())
                .isEqualTo("java.lang.ArithmeticException: / by zero");
    }

    @Test
    void aFullShuffleVolumeIsToldFromAFullStore() {
        IOException volume = new VolumeFull("v1", new IOException("No space left on device"));
        StorageFull store = new StorageFull("cannot write s3://b/out", new IOException());

        assertThat(classify(new UncheckedIOException("step 4", volume)).getVolumeFull())
                .contains("v1 is full");
        assertThat(classify(store).hasDiskFull()).isTrue();
    }

    @Test
    void dataThatQuotesAFullDiskIsNoFullDisk() {
        Exception parsing = new NumberFormatException("For input string: No space left on device");

        assertThat(classify(new IOException(parsing.toString(), parsing)).hasTaskFault())
                .isTrue();
    }

    @Test
    void aCallThatBreaksForWantOfDirectMemoryIsNoDisruption() {
        Throwable broken = Status.UNKNOWN
                .withCause(new OutOfMemoryError("Cannot reserve direct buffer memory"))
                .asException();

        assertThat(classify(new Disruption("cannot send a result", broken)).hasOutOfMemory())
                .isTrue();
    }

    @Test
    void anUnreachablePeerIsNotTheTasksFault() {
        assertThat(classify(new Disruption("no driver", new IOException())).getDisrupted())
                .isEqualTo("no driver");
    }

    @Test
    void whateverACancelledAttemptThrowsIsADisruption() {
        attempt.cancel();
        attempt.end();

        assertThat(Thread.currentThread().isInterrupted()).isFalse();
        assertThat(classify(JobFailure.badData("cut short")).hasDisrupted()).isTrue();
    }

    @Test
    void aHugeMessageIsCut() {
        assertThat(classify(JobFailure.badData("x".repeat(5 << 20))).getSerializedSize())
                .isLessThan(64 << 10);
    }

    private TaskReport classify(Throwable thrown) {
        TaskReport.Builder report = TaskReport.newBuilder();
        TaskRunner.classify(thrown, attempt, report);
        return report.build();
    }
}
