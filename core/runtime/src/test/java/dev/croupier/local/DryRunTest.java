package dev.croupier.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Node;
import java.util.List;
import org.junit.jupiter.api.Test;

class DryRunTest {
    @Test
    void aSecondActionSkipsTheShuffleOfTheFirst() {
        Dataset last = new Node("write", 3, new Node("read", 4).shuffled(3));

        assertThat(DryRun.stages(List.of(last, last)))
                .map(Object::toString)
                .containsExactly(
                        "Stage 0 (4 tasks): read at here",
                        "Stage 1 (3 tasks, after 0): write at here",
                        "Stage 2 (skipped, reusing stage 0): read at here",
                        "Stage 3 (3 tasks, after 0): write at here");
    }
}
