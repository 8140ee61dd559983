package dev.croupier.coordinator.job;

import static dev.croupier.coordinator.job.JobStory.chain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.executors.Dispatcher;
import dev.croupier.coordinator.job.JobStory.Run;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.coordinator.pods.Wanted;
import dev.croupier.coordinator.status.WaitReason;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.Inventory;
import dev.croupier.proto.MapStatus;
import dev.croupier.proto.TaskReport;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Rare orders of events. They are kept as stories and not as seeds of the simulator, because a seed's meaning changes with the code. */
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

    @Test
    void aFullVolumeThatHoldsNothingGoesWithItsNodeAndStillCounts() throws Exception {
        story.submit(chain("a", 1, 1));
        Wanted.Volume full = story.job.wanted().volumes().get(0);
        story.report(story.pull(), TaskReport.newBuilder().setVolumeFull("no space left"));

        story.see(full.serverId(), new PodState.Blocked(WaitReason.UNSCHEDULABLE, "its node is lost"));

        assertThat(story.job.wanted().volumes()).doesNotContain(full);
        story.report(story.pull(), TaskReport.newBuilder().setVolumeFull("no space left"));
        story.pass(Duration.ofSeconds(2));
        assertThat(story.answer().getFailure().getMessage()).contains("all 2 shuffle volumes are full");
    }

    @Test
    void anActionThatIsSubmittedAgainWhileItIsOpenKeepsItsRunningTasks() throws Exception {
        story.submit(chain("a", 1, 1));
        Run map = story.pull();

        story.resubmit();

        story.succeed(map, "same");
        story.work(1);
        assertThat(story.answer().hasResults()).isTrue();
        assertThat(story.stages()).containsExactly("0 Succeeded 1/1 1", "1 Succeeded 1/1 1");
    }

    @Test
    void theEndOfAnInventoryThatBeganUnderAnEarlierCoordinatorIsNotTakenForTheWhole() {
        story.submit(chain("a", 1, 1));
        story.work(1);
        Wanted.Volume volume = story.job.wanted().volumes().get(0);
        story.restart(Optional.empty());

        story.job.inventory(Inventory.newBuilder()
                .setServerId(volume.serverId())
                .setVolumeId(volume.id())
                .setContinued(true)
                .setLast(true)
                .build());

        story.resubmit();
        story.beat();
        assertThat(story.pull().task().hasResult()).isTrue();
    }

    @Test
    void aJobThatHasStartedOverEvictsOnlyWhenItMayOpenNoMoreVolumes() {
        story.submit(chain("a", 1, 1));
        story.work(2);
        story.job.finish(
                FinishJobRequest.newBuilder()
                        .setDriverId(story.job.wanted().driverId())
                        .setStartOver("a shuffle has changed")
                        .build(),
                new Answer<Acknowledged>().reply);
        story.submit(chain("b", 1, 1));

        for (int volumes = 2; volumes <= 3; volumes++) {
            story.report(story.pull(), TaskReport.newBuilder().setVolumeFull("no space left"));
            story.beat();
            assertThat(story.job.wanted().volumes()).hasSize(volumes);
            assertThat(story.files).hasSize(1);
        }

        story.report(story.pull(), TaskReport.newBuilder().setVolumeFull("no space left"));
        story.pass(Duration.ofSeconds(2));
        assertThat(story.files).isEmpty();
    }

    @Test
    void anInheritedLargerPodThatFitsNowhereMakesWayForOneOfTheUsualSize() {
        story.submit(chain("a", 1));
        story.see(story.pull().executor().id(), new PodState.Ended(PodState.Cause.OUT_OF_MEMORY, "OOMKilled"));
        story.see(story.executors().get(0).id(), new PodState.Blocked(WaitReason.UNSCHEDULABLE, "no room"));

        story.restart(Optional.empty());
        story.resubmit();
        story.beat();

        assertThat(story.pull().executor().memoryBytes()).isEqualTo(2L << 30);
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
