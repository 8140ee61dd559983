package dev.croupier.coordinator.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.SkippedRows;
import dev.croupier.proto.SkippedRange;
import org.junit.jupiter.api.Test;

class SkippedTallyTest {
    private final SkippedTally tally = new SkippedTally();

    @Test
    void aRowCountsOnceHoweverOftenAndInWhateverRangesItIsRead() {
        assertThat(tally.status()).isNull();
        // The file has empty rows at 10, 40, 60 and 90.
        add("b", 50, 100, 2);
        add("b", 50, 100, 2);
        add("b", 30, 70, 2);
        add("b", 0, 30, 1);
        add("b", 0, 50, 2);
        add("b", 70, 100, 1);
        add("a", 0, 100, 3);
        assertThat(tally.status()).isEqualTo(new SkippedRows(0, 0, 7, 2, "a"));
    }

    @Test
    void aNewCoordinatorKeepsWhatWasCounted() {
        SkippedRows stored = new SkippedRows(1, 1, 2, 1, "a");
        tally.inherit(stored);
        assertThat(tally.status()).isEqualTo(stored);
        add("a", 0, 100, 3);
        assertThat(tally.status()).isEqualTo(new SkippedRows(1, 1, 3, 1, "a"));
    }

    private void add(String path, long start, long end, long emptyRows) {
        tally.add(SkippedRange.newBuilder()
                .setPath(path)
                .setStart(start)
                .setEnd(end)
                .setEmptyRows(emptyRows)
                .build());
    }
}
