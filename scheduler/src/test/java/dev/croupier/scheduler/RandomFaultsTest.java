package dev.croupier.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Random graphs whose maps often differ when rerun, under random losses and late reports. Each attempt carries what it
 * was really computed from, so that a result which mixes two versions of any map is seen.
 */
class RandomFaultsTest {
    private static final int FAULTS = 8;

    @Test
    void resultsNeverMixTwoVersionsOfAMap() {
        int redone = 0;
        for (long seed = 0; seed < 1_000; seed++) {
            Run run = new Run(seed);
            assertThat(run.sourcesOfResults())
                    .as("seed %d", seed)
                    .extracting(Written::map)
                    .doesNotHaveDuplicates();
            redone += run.story.all(Decision.AttemptCancelled.class).size();
        }
        assertThat(redone).as("attempts cancelled because their input changed").isPositive();
    }

    @Test
    void theSameSeedGivesTheSameDecisions() {
        Run first = new Run(7);
        Run second = new Run(7);

        assertThat(first.sourcesOfResults()).isEqualTo(second.sourcesOfResults());
        assertThat(first.story.decisions).isEqualTo(second.story.decisions);
    }

    private record Written(String map, String digest) {}

    private static final class Run {
        final Story story = new Story();
        final Random random;
        final List<Attempt> running = new ArrayList<>();
        final List<MapOutputId> written = new ArrayList<>();
        final Map<String, Set<Written>> sources = new HashMap<>();
        int faults;

        Run(long seed) {
            random = new Random(seed);
            int shuffles = 1 + random.nextInt(6);
            for (int i = 0; i < shuffles; i++) {
                story.shuffle("s" + i, 1 + random.nextInt(3), someOf(i));
            }
            story.collect("end", 4, someOf(shuffles));
        }

        Set<Written> sourcesOfResults() {
            for (int step = 0; story.ending("end") == null; step++) {
                assertThat(step).as("steps without an end").isLessThan(10_000);
                int choice = random.nextInt(10);
                if (choice < 5) {
                    launch();
                } else if (choice < 9 && !running.isEmpty()) {
                    finish(running.remove(random.nextInt(running.size())));
                } else if (choice == 9 && !written.isEmpty() && faults++ < FAULTS) {
                    disturb();
                }
            }
            Set<Written> all = new HashSet<>();
            ((Decision.ResultsAccepted) story.ending("end")).attemptIds().forEach(id -> all.addAll(sources.get(id)));
            return all;
        }

        private String[] someOf(int shuffles) {
            return IntStream.range(0, shuffles)
                    .filter(i -> i == shuffles - 1 ? random.nextInt(4) > 0 : random.nextBoolean())
                    .mapToObj(i -> "s" + i)
                    .toArray(String[]::new);
        }

        private void launch() {
            List<RunnableStage> stages = story.scheduler.runnableStages();
            assertThat(stages).isNotEmpty();
            int pick = random.nextInt(stages.size());
            if (stages.get(pick).pendingTasks() > 0) {
                Attempt attempt = story.launch(story.runnable().get(pick));
                Set<Written> read = new HashSet<>();
                for (ShuffleVersion input : attempt.inputs()) {
                    story.scheduler
                            .mapOutputs()
                            .outputs(input)
                            .orElseThrow()
                            .forEach(status ->
                                    read.addAll(sources.get(status.id().attemptId())));
                }
                sources.put(attempt.id(), read);
                running.add(attempt);
            }
        }

        private void finish(Attempt attempt) {
            String digest = random.nextBoolean() ? "usual" : attempt.id();
            attempt.output().ifPresent(output -> {
                written.add(output);
                sources.get(attempt.id()).add(new Written(output.shuffleId() + "/" + output.mapIndex(), digest));
            });
            story.succeed(attempt, digest);
        }

        private void disturb() {
            if (!running.isEmpty() && random.nextInt(3) == 0) {
                // It stays in the list, and so reports late.
                story.end(running.get(random.nextInt(running.size())), new Ending.Disrupted("silent"));
            } else {
                List<MapOutputId> lost = written.stream()
                        .filter(output -> random.nextInt(3) == 0)
                        .toList();
                story.tell(new Event.OutputsLost(lost, "gone"));
            }
        }
    }
}
