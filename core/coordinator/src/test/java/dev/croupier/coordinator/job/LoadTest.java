package dev.croupier.coordinator.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.crd.StageStatus;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class LoadTest {
    @Test
    void manyExecutorsAreKeptBusy() throws IOException {
        List<ShuffleJobStatus> jobs = new Load(new Load.Size(2, 400, 400, 40)).run();

        // Ten rounds of two seconds, and the slowest last task. The clock is the simulated one.
        for (ShuffleJobStatus job : jobs) {
            StageStatus reduce = job.stages().get(1);
            assertThat(Duration.between(Instant.parse(reduce.startTime()), Instant.parse(reduce.completionTime())))
                    .isBetween(Duration.ofSeconds(20), Duration.ofSeconds(23));
            assertThat(job.summary().tasks()).isEqualTo("800/800");
        }
    }
}
