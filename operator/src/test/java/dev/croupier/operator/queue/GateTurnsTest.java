package dev.croupier.operator.queue;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Jobs in three namespaces, whose drivers have taken all of one queue's quota. */
class GateTurnsTest {
    private final GateTurns turns = new GateTurns();
    private final ObjectMeta oldest = job("c", 0);
    private final ObjectMeta middle = job("b", 1);
    private final ObjectMeta youngest = job("a", 2);

    @Test
    void allButTheOldestStandAsideUntilItHasEnded() {
        assertThat(aside(0, oldest, middle, youngest)).isEmpty();
        assertThat(aside(59, oldest, middle, youngest)).isEmpty();
        assertThat(aside(60, oldest, middle, youngest)).containsExactly(middle, youngest);
        assertThat(aside(100)).containsExactly(middle, youngest);

        turns.leave(oldest);
        assertThat(aside(101, middle, youngest)).isEmpty();
        assertThat(aside(161, middle, youngest)).containsExactly(youngest);
    }

    @Test
    void aJobThatNeverFitsHoldsTheOthersBackOnlyForAWhile() {
        aside(0, oldest, middle);
        assertThat(aside(60, oldest, middle)).containsExactly(middle);
        assertThat(aside(359, oldest)).containsExactly(middle);
        assertThat(aside(360, oldest)).isEmpty();
    }

    @Test
    void aJobThatMovesNeitherYieldsNorIsYieldedTo() {
        aside(0, oldest, middle);
        aside(30, middle);
        assertThat(aside(60, oldest, middle)).isEmpty();
        assertThat(aside(600, oldest)).isEmpty();
    }

    private List<ObjectMeta> aside(int second, ObjectMeta... stuck) {
        return Stream.of(oldest, middle, youngest)
                .filter(job -> turns.ask(job, List.of(stuck).contains(job), Instant.ofEpochSecond(second))
                        .isPresent())
                .toList();
    }

    private static ObjectMeta job(String name, int created) {
        return new ObjectMetaBuilder()
                .withNamespace(name)
                .withUid(name)
                .withCreationTimestamp(Instant.ofEpochSecond(created).toString())
                .build();
    }
}
