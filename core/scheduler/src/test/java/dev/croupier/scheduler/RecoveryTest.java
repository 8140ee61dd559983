package dev.croupier.scheduler;

import static dev.croupier.failure.FailureReason.TASK_FAILED;
import static dev.croupier.scheduler.Story.output;
import static dev.croupier.scheduler.Story.results;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.scheduler.Decision.ActionFailed;
import dev.croupier.scheduler.Decision.AttemptCancelled;
import dev.croupier.scheduler.Decision.DeleteOutput;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecoveryTest {
    private final Story story = new Story();

    @Test
    void aFetchFailureRerunsOnlyWhatIsLostThroughTwoShuffles() {
        story.shuffle("first", 3);
        story.shuffle("second", 3, "first");
        story.collect("end", 2, "second");
        List<Attempt> firsts = story.run("first");
        List<Attempt> seconds = story.run("second");
        Attempt finished = story.launch("end");
        story.succeed(finished);

        story.failFetch(story.launch("end"), seconds.get(1));
        assertThat(story.runnable()).containsExactly("second");
        story.failFetch(story.launch("second"), firsts.get(2));
        assertThat(story.runnable()).containsExactly("first");

        assertThat(story.run("first")).extracting(Attempt::partition).containsExactly(2);
        assertThat(story.run("second")).extracting(Attempt::partition).containsExactly(1);
        Attempt retry = story.run("end").get(0);
        assertThat(story.ending("end")).isEqualTo(results("end", List.of(finished, retry)));

        ShuffleVersion before = finished.inputs().get(0);
        assertThat(retry.inputs().get(0).version()).isEqualTo(before.version());
        assertThat(story.scheduler.mapOutputs().outputs(before)).isEmpty();
    }

    @Test
    void aRecomputedMapThatDiffersRedoesBothSidesOfADiamond() {
        story.shuffle("top", 2);
        story.shuffle("left", 2, "top");
        story.shuffle("right", 2, "top");
        story.collect("join", 3, "left", "right");
        List<Attempt> tops = story.run("top");
        List<Attempt> lefts = story.run("left");
        List<Attempt> rights = story.run("right");
        Attempt oldJoin = story.launch("join");
        story.succeed(oldJoin);
        Attempt runningJoin = story.launch("join");
        story.failFetch(story.launch("join"), lefts.get(0));
        story.failFetch(story.launch("left"), tops.get(0));

        assertThat(story.succeed(story.launch("top"), "different"))
                .contains(
                        new AttemptCancelled(runningJoin),
                        new DeleteOutput(output(lefts.get(1))),
                        new DeleteOutput(output(rights.get(0))),
                        new DeleteOutput(output(rights.get(1))));

        assertThat(story.succeed(runningJoin)).isEmpty();
        assertThat(story.run("left")).hasSize(2);
        assertThat(story.run("right")).hasSize(2);
        List<Attempt> joins = story.run("join");
        assertThat(story.ending("join")).isEqualTo(results("join", joins));
        assertThat(joins).hasSize(3);
        // The right side wrote the same digests as before, but from another input.
        assertThat(joins.get(0).inputs().get(1).version())
                .isNotEqualTo(oldJoin.inputs().get(1).version());
    }

    @Test
    void aChangeReachesTheEndOfALongChainThatNoActionNeeds() {
        int depth = 10_000;
        story.shuffle("0", 1);
        for (int i = 1; i < depth; i++) {
            story.shuffle("" + i, 1, "" + (i - 1));
        }
        story.collect("chain", 1, "" + (depth - 1));
        Attempt root = story.run("0").get(0);
        for (int i = 1; i < depth; i++) {
            story.run("" + i);
        }
        story.run("chain");
        story.collect("other", 1, "0");
        story.failFetch(story.launch("other"), root);

        List<Decision> decisions = story.succeed(story.launch("0"), "different");

        assertThat(Story.only(DeleteOutput.class, decisions)).hasSize(depth - 1);
        assertThat(story.runnable()).containsExactly("other");
        story.collect("again", 1, "" + (depth - 1));
        assertThat(story.runnable()).containsExactly("1", "other");
    }

    @Test
    void aStaleFetchFailureDoesNotLoseTheReplacement() {
        story.shuffle("words", 1);
        story.collect("counts", 2, "words");
        Attempt map = story.run("words").get(0);
        Attempt slow = story.launch("counts");
        story.failFetch(story.launch("counts"), map);
        story.run("words");

        story.failFetch(slow, map);

        assertThat(story.runnable()).containsExactly("counts");
    }

    @Test
    void aReaderMayMeetAnyNumberOfLostOutputs() {
        story.shuffle("words", 50);
        story.collect("counts", 1, "words");
        for (Attempt map : story.run("words")) {
            story.failFetch(story.launch("counts"), map);
            story.run("words");
        }

        List<Attempt> reducers = story.run("counts");

        assertThat(story.ending("counts")).isEqualTo(results("counts", reducers));
    }

    @Test
    void anOutputThatIsLostEachTimeFailsTheAction() {
        story.shuffle("words", 1);
        story.collect("counts", 1, "words");

        for (int i = 0; i < 10; i++) {
            Attempt map = story.run("words").get(0);
            story.failFetch(story.launch("counts"), map);
        }

        assertThat(story.ending("counts"))
                .isEqualTo(new ActionFailed(
                        "counts", TASK_FAILED, "task 0 of stage 0 (words) lost its output 10 times: no bucket"));
    }

    @Test
    void anUnreachableServerLosesNothingAndIsRetriedWithinABound() {
        story.shuffle("words", 1);
        story.collect("counts", 1, "words");
        story.run("words");

        for (int i = 0; i < 10; i++) {
            story.failFetch(story.launch("counts"));
        }

        assertThat(story.all(DeleteOutput.class)).isEmpty();
        assertThat(story.ending("counts"))
                .isEqualTo(new ActionFailed(
                        "counts",
                        TASK_FAILED,
                        "task 0 of stage 1 (counts) could not fetch its input 10 times: no bucket"));
    }

    @Test
    void aLostVolumeTakesOnlyItsOwnOutputsAndWriters() {
        story.shuffle("words", 3);
        story.collect("counts", 1, "words");
        story.succeed(story.launch("words", "lost"));
        story.succeed(story.launch("words", "kept"));
        Attempt writing = story.launch("words", "lost");

        story.tell(new Event.VolumeLost("lost"));

        assertThat(story.succeed(writing)).containsExactly(new DeleteOutput(output(writing)));
        assertThat(story.run("words")).extracting(Attempt::partition).containsExactly(0, 2);
    }

    @Test
    void aLostOutputThatNobodyNeedsIsNotRecomputed() {
        story.shuffle("first", 1);
        story.shuffle("second", 1, "first");
        story.collect("end", 1, "second");
        Attempt first = story.run("first").get(0);
        story.run("second");

        story.failFetch(story.launch("end"), first);

        assertThat(story.runnable()).containsExactly("end");
    }
}
