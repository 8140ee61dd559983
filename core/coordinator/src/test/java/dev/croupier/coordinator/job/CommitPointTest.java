package dev.croupier.coordinator.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.pods.Drivers;
import dev.croupier.coordinator.pods.PodState;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.OutputStatus;
import dev.croupier.failure.FailureReason;
import dev.croupier.proto.Acknowledged;
import dev.croupier.proto.DriverHeartbeat;
import dev.croupier.proto.EnterCommitReply;
import dev.croupier.proto.EnterCommitRequest;
import dev.croupier.proto.Failure;
import dev.croupier.proto.FinishJobRequest;
import dev.croupier.proto.LeaveCommitRequest;
import dev.croupier.proto.PublishedOutput;
import io.grpc.Status;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What comes from outside while a driver publishes. */
class CommitPointTest {
    private static final Optional<Hold> SUSPENDED = Optional.of(new Hold.Suspended());
    private static final String PROGRAM = "{'program': {'className': 'Any'}}";
    private static final Duration LONG = Duration.ofMinutes(5);

    private JobStory story = new JobStory("{}");

    @Test
    void leaveIsGivenOnlyOnceTheStatusThatSaysSoIsStored() {
        Answer<EnterCommitReply> first = ask(1);
        Snapshot stored = story.job.snapshot();
        assertThat(stored.status().holding(JobCondition.PUBLISHING)).isPresent();
        assertThat(first.messages).isEmpty();

        story.job.allowCommit(stored.commitRequest().orElseThrow());
        assertThat(first.messages).containsExactly(EnterCommitReply.getDefaultInstance());

        leave(1);
        Answer<EnterCommitReply> second = ask(2);
        story.job.allowCommit(stored.commitRequest().orElseThrow());
        assertThat(second.messages).isEmpty();
    }

    @Test
    void aJobThatIsStoppedFirstMayNotPublish() {
        stop();

        assertThat(ask(1).messages.get(0).getRefusal().getReason()).isEqualTo(Failure.Reason.DEADLINE_EXCEEDED);
        assertThat(story.job.status().holding(JobCondition.PUBLISHING)).isEmpty();
    }

    @Test
    void aDriverThatIsSuspendedFirstMayNotPublish() {
        String driver = driver();
        story.job.hold(SUSPENDED);

        assertThat(ask(driver, 1).refusal).isEqualTo(Status.Code.FAILED_PRECONDITION);
    }

    @Test
    void aDeadlineAndASuspensionWaitForTheDriversEnding() {
        String driver = driver();
        enter(1);
        stop();
        story.job.hold(SUSPENDED);
        story.pass(LONG);
        enter(2);

        assertThat(driver()).isEqualTo(driver);
        assertCompletes();
    }

    @ParameterizedTest
    @CsvSource({"true, false", "false, true", "true, true"})
    void theyWaitThroughTheLossOfTheDriverAndOfTheCoordinator(boolean driver, boolean coordinator) {
        enter(1);
        stop();
        if (driver) {
            story.see(driver(), new PodState.Ended(PodState.Cause.DISRUPTED, "Evicted"));
        }
        if (coordinator) {
            story.restart(SUSPENDED);
            stop();
        }
        story.pass(LONG);
        enter(1);

        assertCompletes();
    }

    @Test
    void aNewDriverOfStepsThatComputesHadNoCommitToFinish() {
        loseTheDriverInACommit();
        assertThat(story.job.ended()).isFalse();

        story.submit(JobStory.chain("again", 1));

        assertThat(failure().message()).isEqualTo("too late");
    }

    @Test
    void aProgramHasABoundedTimeToGetBackToItsSave() {
        story = new JobStory(PROGRAM);
        loseTheDriverInACommit();
        story.submit(JobStory.chain("again", 1));
        story.pass(CommitPoint.WAY_BACK.minusSeconds(1));
        story.resubmit();
        assertThat(story.job.ended()).isFalse();

        story.pass(Duration.ofSeconds(1));

        assertThat(failure().message()).contains("too late", "begun to publish");
    }

    @Test
    void aProgramThatGetsBackToItsSaveFinishesIt() {
        story = new JobStory(PROGRAM);
        loseTheDriverInACommit();
        story.submit(JobStory.chain("again", 1));
        story.pass(LONG);
        enter(1);
        story.pass(CommitPoint.WAY_BACK);

        assertCompletes();
    }

    @Test
    void aDriverThatKeepsCrashingStillEndsTheJobAndTheMessageSaysWhatIsLeft() {
        for (int crash = 0; crash < Drivers.CRASH_LIMIT; crash++) {
            enter(1);
            story.see(driver(), new PodState.Ended(PodState.Cause.EXITED, "exit status 1"));
        }

        assertThat(failure().message()).contains("crashed 3 times", "begun to publish");
    }

    @Test
    void aProgramThatEndsWithItsSaveIsComplete() {
        enter(1);
        stop();
        leave(1);

        assertCompletes();
    }

    @Test
    void aCommitThatFollowsAnotherAtOnceIsFinishedToo() {
        enter(1);
        stop();
        leave(1);
        enter(2);
        story.pass(LONG);

        assertCompletes();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aProgramThatGoesOnIsStoppedAndItsSavesAreListed(boolean withAnAction) {
        enter(1);
        stop();
        leave(1);

        if (withAnAction) {
            story.submit(JobStory.chain("next", 1));
        } else {
            story.pass(CommitPoint.LAST_WORDS);
        }

        assertThat(failure().message()).isEqualTo("too late");
        assertThat(story.job.status().outputs()).map(OutputStatus::path).containsExactly("data/saved");
    }

    @Test
    void aSuspensionTakesEffectBetweenTwoSaves() {
        enter(1);
        story.job.hold(SUSPENDED);
        leave(1);
        assertThat(story.job.wanted().held()).isFalse();

        story.submit(JobStory.chain("next", 1));
        assertThat(story.job.wanted().held()).isTrue();
    }

    @Test
    void anOldHeartbeatEndsNoCommitButAFreshOneTellsANewCoordinator() {
        enter(1);
        leave(1);
        enter(2);
        stop();
        beat(1);
        story.pass(LONG);
        assertThat(story.job.ended()).isFalse();

        story.restart(Optional.empty());
        stop();
        beat(2);
        story.pass(CommitPoint.LAST_WORDS);
        assertThat(failure().reason()).isEqualTo("DeadlineExceeded");
    }

    private void loseTheDriverInACommit() {
        enter(1);
        stop();
        story.see(driver(), new PodState.Ended(PodState.Cause.DISRUPTED, "Evicted"));
        story.pass(LONG);
    }

    private String driver() {
        return story.job.wanted().driverId();
    }

    private Answer<EnterCommitReply> ask(long number) {
        return ask(driver(), number);
    }

    private Answer<EnterCommitReply> ask(String driver, long number) {
        Answer<EnterCommitReply> answer = new Answer<>();
        story.job.enterCommit(
                EnterCommitRequest.newBuilder()
                        .setDriverId(driver)
                        .setNumber(number)
                        .build(),
                answer.reply);
        story.job.advance();
        return answer;
    }

    private void enter(long number) {
        Answer<EnterCommitReply> answer = ask(number);
        story.job.allowCommit(story.job.commitRequest().orElseThrow());
        assertThat(answer.messages).containsExactly(EnterCommitReply.getDefaultInstance());
    }

    private void leave(long number) {
        story.job.leaveCommit(
                LeaveCommitRequest.newBuilder()
                        .setDriverId(driver())
                        .setCommitsLeft(number)
                        .addOutputs(PublishedOutput.newBuilder().setPath("data/saved"))
                        .build(),
                new Answer<Acknowledged>().reply);
        story.job.advance();
    }

    private void beat(long commitsLeft) {
        story.job.heartbeat(DriverHeartbeat.newBuilder()
                .setDriverId(driver())
                .setCommitsLeft(commitsLeft)
                .build());
    }

    private void stop() {
        story.job.stop(FailureReason.DEADLINE_EXCEEDED, "too late");
        story.job.advance();
    }

    private JobCondition failure() {
        return story.job.status().holding(JobCondition.FAILED).orElseThrow();
    }

    private void assertCompletes() {
        story.job.finish(FinishJobRequest.newBuilder().setDriverId(driver()).build(), new Answer<Acknowledged>().reply);
        story.job.advance();
        assertThat(story.state()).isEqualTo(JobCondition.COMPLETE);
        assertThat(story.job.status().holding(JobCondition.PUBLISHING)).isEmpty();
    }
}
