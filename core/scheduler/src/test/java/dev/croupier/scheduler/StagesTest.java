package dev.croupier.scheduler;

import static dev.croupier.scheduler.StageState.CANCELLED;
import static dev.croupier.scheduler.StageState.RUNNING;
import static dev.croupier.scheduler.StageState.SUCCEEDED;
import static dev.croupier.scheduler.Story.results;
import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.failure.FailureReason;
import dev.croupier.scheduler.Decision.ActionFailed;
import dev.croupier.scheduler.Decision.AttemptCancelled;
import dev.croupier.scheduler.Decision.StageCreated;
import dev.croupier.scheduler.Decision.StageSkipped;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StagesTest {
    private final Story story = new Story();

    @Test
    void aStageIsParkedUntilItsParentIsComplete() {
        story.shuffle("words", 4);
        story.collect("counts", 3, "words");
        assertThat(story.runnable()).containsExactly("words");
        assertThat(story.tell(new Event.SlotOffered(story.id("counts"), "executor", Optional.empty())))
                .isEmpty();

        List<Attempt> maps = story.run("words");
        List<Attempt> reducers = story.run("counts");

        assertThat(story.ending("counts")).isEqualTo(results("counts", reducers));
        assertThat(story.scheduler
                        .mapOutputs()
                        .outputs(reducers.get(0).inputs().get(0))
                        .orElseThrow())
                .extracting(MapStatus::id)
                .isEqualTo(maps.stream().map(Story::output).toList());
        assertThat(story.states("counts")).containsExactly(RUNNING, SUCCEEDED);
        assertThat(story.runnable()).isEmpty();
    }

    @Test
    void aDiamondRunsItsTopOnceAndItsSidesTogether() {
        story.shuffle("top", 2);
        story.shuffle("left", 2, "top");
        story.shuffle("right", 2, "top");
        story.collect("join", 1, "left", "right");
        assertThat(story.all(StageCreated.class))
                .containsExactly(
                        new StageCreated(0, "top", List.of(), 2, StageKey.ofShuffle("top"), List.of()),
                        new StageCreated(1, "left", List.of(0), 2, StageKey.ofShuffle("left"), List.of()),
                        new StageCreated(2, "right", List.of(0), 2, StageKey.ofShuffle("right"), List.of()),
                        new StageCreated(3, "join", List.of(1, 2), 1, StageKey.ofAction("join"), List.of()));

        story.run("top");
        assertThat(story.runnable()).containsExactly("left", "right");
        story.run("right");
        assertThat(story.runnable()).containsExactly("left");
        story.run("left");
        List<Attempt> joins = story.run("join");

        assertThat(story.ending("join")).isEqualTo(results("join", joins));
    }

    @Test
    void aLaterActionSkipsAShuffleThatExists() {
        story.shuffle("words", 2);
        story.collect("first", 1, "words");
        story.run("words");
        story.run("first");

        story.collect("second", 1, "words");

        assertThat(story.all(StageSkipped.class)).containsExactly(new StageSkipped(2, story.id("words")));
        assertThat(story.runnable()).containsExactly("second");
    }

    @Test
    void aSharedStageRunsOnUntilItsLastActionIsCancelled() {
        story.shuffle("words", 2);
        story.collect("first", 1, "words");
        story.collect("second", 1, "words");
        Attempt map = story.launch("words");

        story.tell(new Event.ActionCancelled("first"));
        assertThat(story.all(AttemptCancelled.class)).isEmpty();
        story.tell(new Event.ActionCancelled("second"));

        assertThat(story.all(AttemptCancelled.class)).containsExactly(new AttemptCancelled(map));
        assertThat(story.states("words")).containsExactly(RUNNING, CANCELLED);
        assertThat(story.runnable()).isEmpty();
    }

    @Test
    void anActionOnNoPartitionsEndsAtOnceAndRunsNoParent() {
        story.shuffle("words", 2);

        story.collect("nothing", 0, "words");

        assertThat(story.ending("nothing")).isEqualTo(results("nothing", List.of()));
        assertThat(story.runnable()).isEmpty();
    }

    @Test
    void aShuffleWithNoMapsIsReadAsEmpty() {
        story.shuffle("empty", 0);
        story.collect("count", 1, "empty");

        ShuffleVersion input = story.launch("count").inputs().get(0);

        assertThat(story.scheduler.mapOutputs().outputs(input)).contains(List.of());
    }

    @Test
    void onePartitionWithNoShuffleRunsInTheDriver() {
        story.shuffle("words", 1);
        int lines = story.narrow("map", story.dataset("lines", 4));
        int counts = story.narrow("map", story.dataset("counts", 4, "words"));

        story.submit("first", new Goal.Results(lines, List.of(0), true));
        assertThat(story.ending("first")).isEqualTo(new Decision.RunInDriver("first"));
        assertThat(story.all(StageCreated.class)).isEmpty();

        story.submit("two partitions", new Goal.Results(lines, List.of(1, 2), true));
        story.submit("a shuffle", new Goal.Results(counts, List.of(0), true));
        story.submit("not allowed", new Goal.Results(lines, List.of(0), false));
        assertThat(story.all(Decision.ActionEnded.class)).hasSize(1);
    }

    @Test
    void shufflesAreMaterializedSideBySideWithNoStageOfTheirOwnAndAreNotSkippedAfterwards() {
        story.shuffle("lines", 1);
        story.shuffle("left", 2, "lines");
        story.shuffle("right", 1);

        story.submit("sizes", new Goal.Shuffles(List.of("right", "left", "right")));
        assertThat(story.runnable()).containsExactlyInAnyOrder("lines", "right");
        Attempt right = story.run("right").get(0);
        story.run("lines");
        assertThat(story.ending("sizes")).isNull();
        story.run("left");

        List<List<MapStatus>> outputs = ((Decision.ShufflesMaterialized) story.ending("sizes")).outputs();
        assertThat(outputs).map(List::size).containsExactly(1, 2, 1);
        assertThat(outputs.get(0).get(0).id()).isEqualTo(Story.output(right));

        story.collect("join", 1, "left", "right");
        assertThat(story.runnable()).containsExactly("join");
        assertThat(story.all(StageCreated.class)).map(StageCreated::stageId).containsExactly(0, 1, 2, 3);
        assertThat(story.all(StageSkipped.class)).isEmpty();

        story.submit("of the next driver", new Goal.Shuffles(List.of("right")));
        assertThat(story.ending("of the next driver")).isInstanceOf(Decision.ShufflesMaterialized.class);
        assertThat(story.all(StageSkipped.class)).containsExactly(new StageSkipped(4, story.id("right")));
    }

    @Test
    void aMaterializationWaitsForWhatIsLostMeanwhileAndFailsWithItsMaps() {
        story.shuffle("left", 1);
        story.shuffle("right", 1);
        story.submit("sizes", new Goal.Shuffles(List.of("left", "right")));
        story.succeed(story.launch("left", "failedActions"));

        story.tell(new Event.VolumeLost("failedActions"));
        story.run("right");
        assertThat(story.ending("sizes")).isNull();

        story.end(story.launch("left"), new Ending.Fatal(FailureReason.BAD_DATA, "no number"));
        assertThat(story.ending("sizes"))
                .isEqualTo(new Decision.ActionFailed("sizes", FailureReason.BAD_DATA, "no number"));
    }

    @Test
    void aStageHasTheChoicesOfItsOwnDatasetsInTheirOrder() {
        story.shuffle("words", 1);
        story.nodes.add(
                new Lineage.Node("merge", "", 1, List.of(), List.of("words"), List.of("merged", "split"), Hints.NONE));
        story.nodes.add(new Lineage.Node("join", "", 1, List.of(1), List.of(), List.of("broadcast"), Hints.NONE));

        story.collectNode("join", 2);

        assertThat(story.all(StageCreated.class))
                .map(StageCreated::choices)
                .containsExactly(List.of(), List.of("merged", "split", "broadcast"));
    }

    @Test
    void resultsComeInTheOrderAskedFor() {
        story.submit("take", new Goal.Results(story.dataset("lines", 9), List.of(7, 2), false));
        Attempt seventh = story.launch("lines");
        Attempt second = story.launch("lines");

        story.succeed(second);
        story.succeed(seventh);

        assertThat(List.of(seventh.partition(), second.partition())).containsExactly(7, 2);
        assertThat(story.ending("take")).isEqualTo(results("take", List.of(seventh, second)));
    }

    @Test
    void anActionWhoseStagesCannotBeMadeFailsAtOnceAndLeavesNone() {
        story.shuffle("sound", 1);
        story.shuffle("hen", 1, "egg");
        story.shuffle("egg", 1, "hen");
        story.shuffle("huge", Story.MAX_TASKS);
        story.shuffles.add(new Lineage.Shuffle(new ShuffleSpec("bent", 5, 2), story.dataset("three", 3)));
        story.shuffles.add(new Lineage.Shuffle(new ShuffleSpec("astray", 1, 2), 99));

        assertRefused(story.collect("a", 1, "sound", "hen"), "egg depends on its own output");
        assertRefused(story.collect("b", 1, "sound", "unknown"), "does not define shuffle unknown");
        assertRefused(story.collect("c", 1, "huge"), "200001 tasks, and the limit is 200000");
        assertRefused(story.collect("d", 1, "bent"), "three has 3 partitions, but its shuffle has 5 maps");
        assertRefused(story.collect("e", 1, "astray"), "no dataset numbered 99");
        assertRefused(story.submit("f", new Goal.Results(0, List.of(1), true)), "none numbered 1");
        assertThat(story.all(StageCreated.class)).isEmpty();
    }

    @Test
    void twoShapesUnderOneFingerprintAreRefused() {
        story.shuffle("words", 1);
        story.collect("first", 1, "words");
        story.shuffles.clear();
        story.shuffle("words", 2);

        assertRefused(story.collect("second", 1, "words"), "share a fingerprint");
    }

    @Test
    void aLineageAHundredThousandDeepIsOneStage() {
        story.shuffle("words", 1);
        int node = story.dataset("counts", 1, "words");
        for (int i = 0; i < 100_000; i++) {
            // Twice the same parent: a walk that forgot where it had been would never end.
            node = story.narrow("zip", node, node);
        }

        story.collectNode("deep", node);

        assertThat(story.all(StageCreated.class))
                .extracting(StageCreated::parents)
                .containsExactly(List.of(), List.of(0));
    }

    @Test
    void tenThousandChainedShufflesRunInTurn() {
        int depth = 10_000;
        story.shuffle("0", 1);
        for (int i = 1; i < depth; i++) {
            story.shuffle("" + i, 1, "" + (i - 1));
        }
        story.collect("end", 1, "" + (depth - 1));

        for (int i = 0; i < depth; i++) {
            story.run("" + i);
        }
        List<Attempt> last = story.run("end");

        assertThat(story.ending("end")).isEqualTo(results("end", last));
    }

    @Test
    void tenThousandMapsAndReducersTakeTwoDecisionsEach() {
        story.shuffle("wide", 10_000);
        story.collect("end", 10_000, "wide");

        story.run("wide");
        List<Attempt> reducers = story.run("end");

        assertThat(story.ending("end")).isEqualTo(results("end", reducers));
        assertThat(story.decisions).hasSizeLessThan(2 * 20_000 + 10);
    }

    private static void assertRefused(List<Decision> decisions, String cause) {
        assertThat(Story.only(ActionFailed.class, decisions)).singleElement().satisfies(failed -> {
            assertThat(failed.reason()).isEqualTo(FailureReason.INVALID_JOB);
            assertThat(failed.message()).contains(cause);
        });
    }
}
