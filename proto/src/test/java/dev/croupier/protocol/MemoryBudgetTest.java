package dev.croupier.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final long MIB = 1L << 20;

    @Test
    void aProgramGetsItsMemoryAsHeapAndSpillsWithinIt() {
        assertThat(MemoryBudget.forExecutor(512 * MIB, 1, EngineKind.RDD))
                .isEqualTo(new MemoryBudget(320 * MIB, 32 * MIB, 128 * MIB, false));
        assertThat(MemoryBudget.forExecutor(2048 * MIB, 1, EngineKind.RDD).heap())
                .isEqualTo(1736 * MIB);
        assertThat(MemoryBudget.forExecutor(2048 * MIB, 2, EngineKind.RDD).jvmFlags())
                .contains("-XX:+UseParallelGC");
        assertThat(MemoryBudget.forDriver(1024 * MIB, EngineKind.RDD))
                .isEqualTo(new MemoryBudget(800 * MIB, 32 * MIB, 320 * MIB, false));
    }

    @Test
    void aSmallExecutorGetsTheDivisionThatWasMeasuredToFit() {
        MemoryBudget budget = MemoryBudget.forExecutor(512 * MIB, 1);

        assertThat(budget).isEqualTo(new MemoryBudget(96 * MIB, 32 * MIB, 192 * MIB, false));
        assertThat(budget.jvmFlags()).contains("-Xmx96m", "-XX:MaxDirectMemorySize=32m");
    }

    @Test
    void theAmountThatARefusalAsksForIsAccepted() {
        for (int slots = 1; slots <= 256; slots++) {
            int cores = slots;
            long enough = 192 + 192L * slots;
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> MemoryBudget.forExecutor(256 * MIB, cores))
                    .withMessageEndingWith("give at least " + enough + "Mi");
            assertThat(MemoryBudget.forExecutor(enough * MIB, slots).engine()).isPositive();
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MemoryBudget.forDriver(256 * MIB))
                .withMessageEndingWith("give at least 512Mi");
        assertThat(MemoryBudget.forDriver(512 * MIB).engine()).isPositive();
    }
}
