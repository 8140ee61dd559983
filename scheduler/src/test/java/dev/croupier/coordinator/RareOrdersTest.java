package dev.croupier.coordinator;

import static dev.croupier.coordinator.JobStory.chain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.JobStory.Run;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.TaskReport;
import dev.croupier.status.WaitReason;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Orders of events that the simulator turns up, kept as stories because a seed's meaning changes with the code. */
class RareOrdersTest {
    private final JobStory story = new JobStory("{'executors': {'max': 1}}");

    @Test
    void aDismissedExecutorThatRepeatsItsReportToANewCoordinatorLosesNothing() {
        story.submit(chain("a", 1, 1));
        Run map = story.work(1).get(0);
        MapStatus file = story.files.get(0);
        assertThat(story.executors()).doesNotContain(map.executor());

        story.restart(Optional.empty());
        story.report(map, TaskReport.newBuilder().setMapStatus(file));
        story.resubmit();
        story.beat();

        assertThat(story.files).containsExactly(file);
        assertThat(story.pull().task().hasResult()).isTrue();
    }

    @Test
    void aJobWhoseOnlyVolumeIsEmptyAndCannotBeMountedMovesToAnother() {
        story.submit(chain("a", 1, 1));

        assertMovesOnWhenItsVolumeCannotBeMounted(1);
    }

    @Test
    void soDoesAJobThatHasAllTheVolumesThatItMayOpen() {
        story.submit(chain("a", 1, 1));
        story.report(story.pull(), TaskReport.newBuilder().setVolumeFull("no space left"));
        story.observe();

        assertMovesOnWhenItsVolumeCannotBeMounted(2);
    }

    private void assertMovesOnWhenItsVolumeCannotBeMounted(int volumes) {
        String volumeId = story.executors().get(0).volumeId().orElseThrow();
        Wanted.Volume broken = story.job.wanted().volumes().stream()
                .filter(volume -> volume.id().equals(volumeId))
                .findFirst()
                .orElseThrow();
        PodState blocked = new PodState.Blocked(WaitReason.VOLUME_NOT_READY, "it cannot be attached");
        story.see(broken.serverId(), blocked);
        story.see(story.executors().get(0).id(), blocked);

        story.pass(Dispatcher.MOVE_AFTER.plus(Duration.ofSeconds(2)));

        assertThat(story.job.wanted().volumes()).hasSize(volumes).doesNotContain(broken);
        assertThat(story.pull().executor().volumeId()).isPresent().isNotEqualTo(Optional.of(broken.id()));
    }
}
