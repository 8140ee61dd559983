package dev.croupier.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.JobCondition;
import dev.croupier.failure.TaskOutOfMemory;
import dev.croupier.shuffle.write.VolumeFull;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Evictions, and memory or disk that runs out. Each task has a budget of two attempts. */
class ShortagesTest extends RigFixture {
    @Test
    void fiveEvictionsOfOneTaskSpendNoneOfItsAttempts() throws Exception {
        Marks shared = marks;
        RoundRobinProgram deal = new RoundRobinProgram(marks, Hook.NONE, task -> {
            if (task.partition() == 1 && shared.add("doomed") <= 5) {
                shared.waitFor("never", 1);
            }
        });
        rig(1).start(deal);

        for (int eviction = 1; eviction <= 5; eviction++) {
            marks.waitFor("doomed", eviction);
            rig.newest("executor").evict();
        }

        rig.complete();
        deal.assertRight();
        assertThat(RoundRobinProgram.runs(marks, "last")).containsExactly(1, 6, 1, 1, 1);
    }

    @Test
    void theLossOfEveryProcessInMidReduceRunsNoMapAgain() throws Exception {
        RoundRobinProgram deal = new RoundRobinProgram(marks, Hook.NONE, waitsIn(2));
        rig(2).start(deal);
        marks.waitFor("waiting", 1);

        Stream.of("executor", "shuffle-server", "driver")
                .flatMap(role -> rig.all(role).stream())
                .toList()
                .forEach(Rig.Started::evict);

        rig.complete();
        deal.assertRight();
        assertThat(RoundRobinProgram.runs(marks, "first")).containsOnly(1);
        assertThat(RoundRobinProgram.runs(marks, "middle")).containsOnly(1);
    }

    @Test
    void aTaskThatNeedsMoreMemoryGetsALargerExecutor() throws Exception {
        rig(2);
        long usual = rig.local.environment().taskMemory();
        RoundRobinProgram deal = new RoundRobinProgram(marks, Hook.NONE, task -> {
            if (task.partition() == 1 && task.engineMemory() < 2 * usual) {
                throw new TaskOutOfMemory("too little", new IOException());
            }
        });

        rig.start(deal).complete();

        deal.assertRight();
        assertThat(rig.newest("executor").settings().common().memoryBytes()).isEqualTo(1L << 30);
    }

    @Test
    @Tag("slow")
    void aHeapThatFillsWithoutEndFailsTheJobAfterAFewAttempts() throws Exception {
        assertRunsOutOfMemory(false);
    }

    @Test
    @Tag("slow")
    void soDoesDirectMemory() throws Exception {
        assertRunsOutOfMemory(true);
    }

    @Test
    void aBadJvmFlagFailsTheJobWithNoCrashLoop() throws Exception {
        rig(1).jvms = Set.of("executor");
        rig.flags = List.of("-XX:+NoSuchFlag");

        assertThat(rig.start(new RoundRobinProgram(marks, Hook.NONE, Hook.NONE))
                        .failed()
                        .message())
                .contains("exit status 1");
        assertThat(rig.all("executor")).hasSizeLessThan(10);
    }

    @Test
    void aShuffleVolumeThatStaysFullIsNamed() throws Exception {
        Hook full = task -> {
            throw new VolumeFull("v", new IOException("No space left on device"));
        };

        JobCondition failed =
                rig(1).start(new RoundRobinProgram(marks, full, Hook.NONE)).failed();

        assertThat(failed.reason()).isEqualTo("DiskFull");
        assertThat(failed.message()).contains("shuffle volume", "shuffle.size");
    }

    private void assertRunsOutOfMemory(boolean direct) throws IOException {
        rig(2).jvms = Set.of("executor");

        JobCondition failed = rig.start(new RoundRobinProgram(
                        marks,
                        task -> {
                            List<ByteBuffer> hoard = new ArrayList<>();
                            while (task.partition() == 0 && hoard.size() < Integer.MAX_VALUE) {
                                hoard.add(direct ? ByteBuffer.allocateDirect(4 << 20) : ByteBuffer.allocate(4 << 20));
                            }
                        },
                        Hook.NONE))
                .failed();

        assertThat(failed.reason()).isEqualTo("OutOfMemory");
        assertThat(failed.message()).contains("stage 1", "executors.maxMemory", "1Gi");
        assertThat(marks.count("middle-0")).isBetween(2, 6);
    }
}
