package dev.croupier.executor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.storage.Storages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlotsTest {
    /** Holds the memory that its slot had when it was made, as DuckDB does. */
    private final class Engine implements AutoCloseable {
        private final long memory;

        Engine(long memory) {
            this.memory = memory;
            open.add(memory);
        }

        @Override
        public void close() {
            open.remove(Long.valueOf(memory));
        }
    }

    private final List<Long> open = new ArrayList<>();

    @Test
    void aTaskThatRunsAloneHasTheMemoryOfEverySlotAndGivesItBack(@TempDir Path scratch) {
        try (Slots slots = new Slots(scratch, new Storages(Map.of()), 3, 100)) {
            assertThat(enginesDuringATask(slots, 0, false)).containsExactly(100L);
            assertThat(enginesDuringATask(slots, 1, false)).containsExactly(100L, 100L);

            assertThat(enginesDuringATask(slots, 1, true)).containsExactly(300L);

            assertThat(enginesDuringATask(slots, 2, false)).containsExactly(100L);
        }
        assertThat(open).isEmpty();
    }

    private List<Long> enginesDuringATask(Slots slots, int index, boolean alone) {
        return slots.use(index, alone, slot -> {
            try {
                return slot.run(new TaskAttempt("attempt", 0), null, task -> {
                    task.slotResource(Engine.class, () -> new Engine(task.engineMemory()));
                    return List.copyOf(open);
                });
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
