package dev.croupier.coordinator.volumes;

import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.scheduler.RunnableStage;
import java.util.List;

/** How large the next shuffle volume is, unless {@code shuffle.size} says. */
final class VolumeSizes {
    private static final long GIB = 1L << 30;
    private static final long LEAST = 4 * GIB;
    private static final long BEFORE_ANY_STAGE = 10 * GIB;
    private static final long AFTER_A_FULL_ONE = 16 * GIB;
    private static final long MOST = 4096 * GIB;

    /** A stage may keep all that it reads or next to nothing, so its input alone justifies no more than this. */
    private static final long MOST_ON_A_GUESS = 32 * GIB;

    private final ShuffleJobSpec spec;
    private long expected = BEFORE_ANY_STAGE;
    private long largestFilled;

    VolumeSizes(ShuffleJobSpec spec) {
        this.spec = spec;
    }

    /** Takes the stages that can run now. There is room for as much again, which the next ones write. */
    void expect(List<RunnableStage> stages) {
        if (stages.isEmpty()) {
            return;
        }
        int volumes = spec.shuffleVolumes();
        expected = 0;
        for (RunnableStage stage : stages) {
            if (stage.writesShuffle()) {
                long guess = Math.min(MOST_ON_A_GUESS, stage.work().inputBytes() / volumes);
                expected += stage.projected(stage.work().writtenBytes()).stream()
                        .map(bytes -> 2 * (bytes / volumes))
                        .findAny()
                        .orElse(guess);
            }
        }
    }

    void filled(Volume volume) {
        largestFilled = Math.max(largestFilled, volume.bytes);
    }

    long next() {
        long wanted = Math.max(
                LEAST,
                Math.min(
                        MOST,
                        Math.max(expected, largestFilled == 0 ? 0 : Math.max(AFTER_A_FULL_ONE, 2 * largestFilled))));
        return spec.shuffleVolumeBytes().orElse((wanted + GIB - 1) / GIB * GIB);
    }
}
