package dev.croupier.coordinator.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PinnedTablesTest {
    @Test
    void aNewOperatorHasTheLastPinOfEachTable() {
        StatusTracker first = new StatusTracker(Instant.EPOCH, 1);
        first.tables().pin("data/t", 3);
        first.tables().pin("data/t", 4);

        StatusTracker second = new StatusTracker(Instant.EPOCH, 1);
        second.inherit(first.status(Instant.EPOCH));
        assertThat(second.tables().versions()).isEqualTo(Map.of("data/t", 4L));
    }

    @Test
    void aFullStatusTakesNoOtherTable() {
        PinnedTables tables = new PinnedTables();
        String name = "t".repeat(StatusLimits.TABLES_BYTES / 2);
        assertThat(List.of(tables.pin(name, 1), tables.pin(name + "2", 1), tables.pin(name, 2)))
                .containsExactly(true, false, true);
    }
}
