package dev.croupier.coordinator.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.failure.FailureReason;
import dev.croupier.proto.ServerHeartbeatReply;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmptyingTest extends CoordinatorFixture {
    @ParameterizedTest
    @ValueSource(strings = {"ended", "closed", "lost its claim"})
    void aServerEmptiesItsVolumeOnlyWhenNobodyWillReadItAgain(String end) throws IOException {
        FakeJob job = open(ONE_EXECUTOR);
        job.start(action(1, 2));
        job.work(job.awaitExecutors(0).get(0));
        Wanted.Volume volume = job.wanted().volumes().get(0);

        job.job.hold(Optional.of(new Hold.Suspended()));
        ServerHeartbeatReply dismissed = job.serve(volume);
        assertThat(dismissed.getExit()).isTrue();
        assertThat(dismissed.getEmptyVolume()).isFalse();

        switch (end) {
            case "ended" -> job.job.stop(FailureReason.CANCELLED, "enough");
            case "closed" -> job.job.close();
            default -> job.job.volumeLost(volume.id());
        }
        assertThat(job.serve(volume).getEmptyVolume()).isTrue();
    }
}
