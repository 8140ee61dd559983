package dev.croupier.scheduler;

import static dev.croupier.failure.FailureReason.BAD_DATA;
import static dev.croupier.failure.FailureReason.OUT_OF_MEMORY;
import static dev.croupier.failure.FailureReason.TASK_FAILED;
import static dev.croupier.scheduler.Story.output;
import static dev.croupier.scheduler.Story.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.croupier.scheduler.Decision.ActionFailed;
import dev.croupier.scheduler.Decision.AttemptCancelled;
import dev.croupier.scheduler.Decision.DeleteOutput;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AttemptsTest {
    private static final Ending FAULT = new Ending.Fault(TASK_FAILED, "it threw");
    private static final Ending EVICTED = new Ending.Disrupted("evicted");

    private final Story story = new Story();

    @BeforeEach
    void submitWordCount() {
        story.shuffle("words", 2);
        story.collect("counts", 1, "words");
    }

    @Test
    void aFailedAttemptIsRetriedFirstUnderANewId() {
        Attempt failed = story.launch("words");
        assertThat(story.end(failed, FAULT)).contains(new DeleteOutput(output(failed)));

        Attempt retry = story.launch("words");

        assertThat(retry.partition()).isEqualTo(failed.partition());
        assertThat(retry.id()).isNotEqualTo(failed.id());
    }

    @Test
    void aLateMapIsDeletedWhetherItsRetryRunsOrHasFinished() {
        Attempt late = story.launch("words");
        story.end(late, EVICTED);
        Attempt retry = story.launch("words");

        assertThat(story.succeed(late)).containsExactly(new DeleteOutput(output(late)));
        story.succeed(retry);
        assertThat(story.succeed(late)).containsExactly(new DeleteOutput(output(late)));

        story.run("words");
        ShuffleVersion input = story.launch("counts").inputs().get(0);
        assertThat(story.scheduler
                        .mapOutputs()
                        .outputs(input)
                        .orElseThrow()
                        .get(0)
                        .id())
                .isEqualTo(output(retry));
    }

    @Test
    void aLateResultDoesNotCount() {
        story.run("words");
        Attempt late = story.launch("counts");
        story.end(late, EVICTED);

        assertThat(story.succeed(late)).isEmpty();

        List<Attempt> retry = story.run("counts");
        assertThat(story.ending("counts")).isEqualTo(results("counts", retry));
    }

    @Test
    void aRepeatedReportChangesNothing() {
        Attempt good = story.launch("words");
        Attempt bad = story.launch("words");
        story.succeed(good);
        story.end(bad, FAULT);

        assertThat(story.succeed(good)).isEmpty();
        assertThat(story.end(good, EVICTED)).isEmpty();
        assertThat(story.end(bad, FAULT)).isEmpty();
    }

    @Test
    void aTasksOwnFaultsSpendItsAttempts() {
        story.end(story.launch("words"), FAULT);
        story.end(story.launch("words"), FAULT);
        assertThat(story.ending("counts")).isNull();

        story.end(story.launch("words"), new Ending.Fault(OUT_OF_MEMORY, "OOMKilled"));

        assertThat(story.ending("counts"))
                .isEqualTo(new ActionFailed(
                        "counts",
                        OUT_OF_MEMORY,
                        "task 0 of stage 0 (words) failed 3 times (maxTaskAttempts): OOMKilled"));
        assertThat(story.states("words")).endsWith(StageState.FAILED);
        assertThat(story.states("counts")).containsExactly(StageState.CANCELLED);
    }

    @Test
    void eachTaskHasItsOwnAttempts() {
        for (int round = 1; round < Story.MAX_ATTEMPTS; round++) {
            List.of(story.launch("words"), story.launch("words")).forEach(attempt -> story.end(attempt, FAULT));
        }

        assertThat(story.run("words")).hasSize(2);
    }

    @Test
    void disruptionsSpendNoAttemptsButHaveABound() {
        story.end(story.launch("words"), FAULT);
        story.end(story.launch("words"), FAULT);
        for (int i = 1; i < 20; i++) {
            story.end(story.launch("words"), EVICTED);
        }
        assertThat(story.ending("counts")).isNull();

        story.end(story.launch("words"), EVICTED);

        assertThat(story.ending("counts"))
                .isEqualTo(new ActionFailed(
                        "counts", TASK_FAILED, "task 0 of stage 0 (words) was disrupted 20 times: evicted"));
    }

    @Test
    void aFaultThatMustRepeatFailsOnlyTheActionsThatNeedItsStage() {
        story.collect("also", 1, "words");
        story.collect("apart", 1);
        Attempt bad = story.launch("words");
        Attempt sibling = story.launch("words");

        assertThat(story.end(bad, new Ending.Fatal(BAD_DATA, "line 7"))).contains(new AttemptCancelled(sibling));

        assertThat(story.all(ActionFailed.class))
                .containsExactlyInAnyOrder(
                        new ActionFailed("counts", BAD_DATA, "line 7"), new ActionFailed("also", BAD_DATA, "line 7"));
        assertThat(story.runnable()).containsExactly("apart");
    }

    @Test
    void aMapNeedsAVolume() {
        assertThat(story.tell(new Event.SlotOffered(story.id("words"), "executor", Optional.empty())))
                .isEmpty();
    }

    @Test
    void aMapThatReportsAnothersOutputBreaksAnInvariant() {
        Attempt first = story.launch("words");
        Ending others = new Ending.MapWritten(new MapStatus(output(story.launch("words")), 1, 1, 1, "digest"));

        assertThatIllegalStateException().isThrownBy(() -> story.end(first, others));
    }
}
