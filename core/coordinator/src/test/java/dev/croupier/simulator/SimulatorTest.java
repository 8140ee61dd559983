package dev.croupier.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatorTest {
    private static final int USUAL_SEEDS = 2_000;
    private static final long FIRST_SEED = Long.getLong("firstSeed", 1);
    private static final int SEEDS = Integer.getInteger("seeds", USUAL_SEEDS);

    @Test
    void everyJobEndsAsItShouldAndRepeatsOnlyWhatWasLost() {
        Set<Mark> reached = EnumSet.noneOf(Mark.class);
        Set<Fault> struck = EnumSet.noneOf(Fault.class);
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            World world = Simulation.check(seed);
            reached.addAll(world.marks);
            struck.addAll(world.faults.struck);
        }
        if (SEEDS >= USUAL_SEEDS && World.ADAPTIVE.orElse(true)) {
            assertThat(struck).contains(Fault.values());
            assertThat(reached).contains(Mark.values());
        }
    }

    /** A pause as a job resumes, a rival that is adopted late, and a dead node's volume when all others are full. */
    @ParameterizedTest
    @ValueSource(longs = {162_336, 347_240, 682_161})
    void soDoThoseWithRareCoincidences(long seed) {
        assertThat(Simulation.check(seed).cluster.hasFinishedJob()).isTrue();
    }

    @Test
    void aSeedReplaysExactly() {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + Math.min(SEEDS, 50); seed++) {
            assertThat(Simulation.trace(seed)).isNotEmpty().isEqualTo(Simulation.trace(seed));
        }
    }
}
