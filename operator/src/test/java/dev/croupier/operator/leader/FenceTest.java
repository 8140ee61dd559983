package dev.croupier.operator.leader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class FenceTest {
    private long now = -5;
    private boolean steppedDown;
    private final Fence fence = new Fence(Duration.ofNanos(10), () -> now, () -> steppedDown = true);

    @Test
    void writesPassOnlyWithinATerm() {
        assertShut();
        fence.renew(() -> {});
        now += 9;
        assertThatCode(() -> fence.check("DELETE")).doesNotThrowAnyException();
        now += 1;
        assertShut();
    }

    @Test
    void aPauseDuringARenewalCountsAgainstIt() {
        fence.renew(() -> now += 60);
        assertShut();
    }

    @Test
    void aLeaderThatHasResignedWritesNoMore() {
        fence.close();
        fence.renew(() -> {});
        assertShut();
        assertThat(steppedDown).as("it has yet to release the Lease").isFalse();
    }

    @Test
    void aWriteAfterTheTermEndsTheLeadership() {
        fence.renew(() -> {});
        fence.check("POST");
        now += 10;
        fence.check("GET");
        assertThat(steppedDown).isFalse();
        assertShut();
        assertThat(steppedDown).isTrue();
    }

    private void assertShut() {
        assertThatThrownBy(() -> fence.check("POST")).hasMessageContaining("not the leader");
        assertThatCode(() -> fence.check("GET")).doesNotThrowAnyException();
    }
}
