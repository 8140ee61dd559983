package dev.croupier.operator.leader;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import java.time.Duration;
import java.time.ZonedDateTime;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RenewalsTest {
    private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-01-01T12:00:00Z");

    private Duration elapsed = Duration.ZERO;
    private final Renewals renewals = new Renewals(() -> elapsed.toNanos());

    @ParameterizedTest
    @ValueSource(ints = {-3600, -20, 0, 3600})
    void aLeaseIsAsOldAsItHasBeenUnchangedWhateverItsHoldersClockSays(int skew) {
        assertThat(age(0, skew)).isZero();
        assertThat(age(2, skew + 2)).isZero();
        assertThat(age(16, skew + 2)).isEqualTo(14);
        assertThat(age(17, skew + 17)).isZero();
    }

    private long age(int second, int renewed) {
        elapsed = Duration.ofSeconds(second);
        ZonedDateTime now = NOW.plus(elapsed);
        LeaderElectionRecord read =
                new LeaderElectionRecord("other", Duration.ofSeconds(15), NOW, NOW.plusSeconds(renewed), 0);
        return Duration.between(renewals.byOurClock(read, now).getRenewTime(), now)
                .toSeconds();
    }
}
