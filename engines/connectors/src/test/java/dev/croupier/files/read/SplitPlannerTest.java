package dev.croupier.files.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.files.read.SplitPlanner.Piece;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SplitPlannerTest {
    private static final long MIB = 1 << 20;

    private final SplitPlanner sixSlots = new SplitPlanner(1, 6, 256 * MIB);

    @Test
    void smallInputsGetOneTaskAndLargeOnesEverySlotEvenly() {
        assertThat(sixSlots.count(0, 0)).isEqualTo(1);
        assertThat(sixSlots.count(3 * MIB, 10)).isEqualTo(1);
        assertThat(sixSlots.count(100 * MIB, 1)).isEqualTo(6);
        assertThat(sixSlots.count(500 * MIB, 1)).isEqualTo(12);
        assertThat(new SplitPlanner(9, 6, 256 * MIB).count(10, 1)).isEqualTo(9);
    }

    @Test
    void piecesOfAFileAreJoinedIntoEqualSlices() {
        List<Piece<String>> pieces = LongStream.range(0, 90)
                .mapToObj(i -> new Piece<>(new Slice<>("a", i, i + 1), 10 * MIB))
                .toList();
        assertThat(sixSlots.assign(pieces, 3))
                .containsExactly(
                        List.of(new Slice<>("a", 0, 30)),
                        List.of(new Slice<>("a", 30, 60)),
                        List.of(new Slice<>("a", 60, 90)));
    }

    @Test
    void aLargePieceDoesNotStarveThePartitionsAfterIt() {
        List<Piece<String>> pieces = List.of(
                new Piece<>(new Slice<>("a", 0, 1), 1),
                new Piece<>(new Slice<>("b", 0, 1), 1),
                new Piece<>(new Slice<>("c", 0, 1), 900 * MIB));
        assertThat(sixSlots.assign(pieces, 3)).hasSize(3).allMatch(slices -> slices.size() == 1);
    }
}
