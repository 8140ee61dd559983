package dev.croupier.cli.local;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.croupier.sql.SqlEngine;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Executors in JVMs of their own are killed, paused and told to stop. */
@Tag("slow")
@Tag("extended")
class SignalsTest extends RigFixture {
    private static final String FOUR_WRITERS = "repartition: {partitions: 4}";

    @Test
    void aWriterKilledWithItsFileCompleteDoublesNoRow() throws Exception {
        Marks shared = marks;
        rig(1, 1000, READ, FOUR_WRITERS, WRITE).jvms = Set.of("executor");

        rig.start(new HookedSteps(Hook.NONE, task -> {
                    if (task.partition() == 1 && shared.add("staged") == 1) {
                        Marks.signalSelf("KILL");
                    }
                }))
                .complete();

        assertThat(marks.count("staged")).isEqualTo(2);
        assertPublished("out", 1000);
    }

    @Test
    void aPausedWriterThatReturnsAfterItsTwinAndTheJobChangesNothing() throws Exception {
        Marks shared = marks;
        Hook pause = task -> {
            if (task.partition() == 1 && shared.add("paused") == 1) {
                Marks.signalSelf("STOP");
            }
        };
        rig(2, 1000, READ, FOUR_WRITERS, WRITE).jvms = Set.of("executor");
        rig.start(new HookedSteps(pause, Hook.NONE)).complete();
        List<Path> published = files("out");

        Marks.signal("CONT", marks.process("paused"));

        assertAllExecutorsExitWithZero();
        assertThat(files("out")).isEqualTo(published);
        assertPublished("out", 1000);
    }

    @Test
    void onSigtermAnExecutorFinishesItsTaskAndTakesNoOther() throws Exception {
        Marks shared = marks;
        RoundRobinProgram deal = new RoundRobinProgram(marks, Hook.NONE, task -> {
            if (task.partition() == 1) {
                shared.add("terminated");
                Marks.signalSelf("TERM");
                await().atMost(1, MINUTES).until(SignalsTest::isDraining);
            }
        });
        rig(1).jvms = Set.of("executor");

        rig.start(deal).complete();

        deal.assertRight();
        assertThat(RoundRobinProgram.runs(marks, "last")).containsOnly(1);
        assertThat(marks.process("last-2")).isNotEqualTo(marks.process("terminated"));
        assertAllExecutorsExitWithZero();
    }

    @Test
    void aStragglerThatLosesToItsTwinIsCancelledAndTakesItsExecutorAlongIfItWillNotEnd() throws Exception {
        Marks shared = marks;
        RoundRobinProgram deal = new RoundRobinProgram(
                marks,
                task -> {
                    if (task.partition() == 0 && shared.add("straggler") == 1) {
                        while (!Thread.interrupted()) {
                            LockSupport.park();
                        }
                        shared.add("cancelled");
                        new Semaphore(0).acquireUninterruptibly();
                    }
                },
                Hook.NONE);
        rig(2).jvms = Set.of("executor");

        rig.start((spec, environment, actions) -> {
                    deal.run(spec, environment, actions);
                    marks.waitFor("cancelled", 1);
                    ProcessHandle.of(marks.process("straggler"))
                            .ifPresent(process -> process.onExit().join());
                })
                .complete();

        deal.assertRight();
        assertAllExecutorsExitWithZero();
    }

    @Test
    void theDriverOfAFailedJobExitsWithOne() throws Exception {
        rig(1, 1, "read: {path: data/none.csv}", WRITE).jvms = Set.of("driver");

        assertThat(rig.start((spec, environment, actions) ->
                                new SqlEngine().run(spec, environment, actions, System.out))
                        .failed()
                        .reason())
                .isEqualTo("InputNotFound");

        assertThat(rig.newest("driver").ending().join().message()).startsWith("exit status 1");
    }

    private void assertAllExecutorsExitWithZero() {
        assertThat(rig.all("executor"))
                .map(executor -> executor.ending().join().message())
                .allMatch(message -> message.startsWith("exit status 0"));
    }

    private static boolean isDraining() {
        return Thread.getAllStackTraces().keySet().stream()
                .anyMatch(
                        thread -> thread.getName().equals("termination") && thread.getState() == Thread.State.WAITING);
    }
}
