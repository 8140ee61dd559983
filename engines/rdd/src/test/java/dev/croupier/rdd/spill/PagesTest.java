package dev.croupier.rdd.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PagesTest {
    /** More than other tests can have left spare. */
    private static final int MOST_SPARE = 4_000;

    @Test
    void aPageGoesToAnotherTaskOnceItsOwnHasEnded() {
        Pages first = new Pages();
        byte[] page = first.take(Pages.FULL_SIZE);
        assertThat(timesTaken(page)).isZero();

        first.close();
        first.close();
        assertThat(timesTaken(page)).isOne();
    }

    @Test
    void aPageThatAnotherThreadMayStillUseGoesToNoOtherTask() {
        Pages first = new Pages();
        byte[] page = first.take(Pages.FULL_SIZE);
        CompletableFuture.runAsync(first::beforeUse).join();

        first.close();
        assertThat(timesTaken(page)).isZero();
        assertThatThrownBy(first::beforeUse).hasMessageContaining("after its task had ended");
    }

    private static int timesTaken(byte[] page) {
        Pages other = new Pages();
        int times = 0;
        for (int i = 0; i < MOST_SPARE; i++) {
            times += other.take(Pages.FULL_SIZE) == page ? 1 : 0;
        }
        return times;
    }
}
