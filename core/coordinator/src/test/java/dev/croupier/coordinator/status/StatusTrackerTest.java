package dev.croupier.coordinator.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.JobSummary;
import dev.croupier.crd.OutputStatus;
import dev.croupier.crd.ResourceJson;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.crd.StageStatus;
import dev.croupier.failure.FailureReason;
import dev.croupier.scheduler.Attempt;
import dev.croupier.scheduler.Decision;
import dev.croupier.scheduler.Ending;
import dev.croupier.scheduler.StageKey;
import dev.croupier.scheduler.StageState;
import dev.croupier.scheduler.TaskMetrics;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatusTrackerTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00.250Z");

    private final StatusTracker tracker = new StatusTracker(START, 4);

    @Test
    void aTransitionTimeMovesOnlyWhenTheStatusDoes() {
        tracker.waiting(WaitReason.IMAGE_PULL_FAILED, "no such image", START.plusSeconds(1));
        assertThat(tracker.status(START).conditions().get(0))
                .isEqualTo(new JobCondition(
                        "Running", "False", "ImagePullFailed", "no such image", "2026-01-01T00:00:00Z", null));

        tracker.running("", START.plusSeconds(2));
        tracker.running("an executor waits", START.plusSeconds(3));
        assertThat(tracker.status(START).conditions().get(0).lastTransitionTime())
                .isEqualTo("2026-01-01T00:00:02Z");

        tracker.fail(FailureReason.OUT_OF_MEMORY, "raise it", List.of(), START.plusSeconds(4));
        ShuffleJobStatus status = tracker.status(START.plusSeconds(99));
        assertThat(status.conditions())
                .extracting(
                        JobCondition::type, JobCondition::holds, JobCondition::reason, JobCondition::lastTransitionTime)
                .containsExactly(
                        tuple("Running", false, "Finished", "2026-01-01T00:00:04Z"),
                        tuple("Complete", false, "Failed", "2026-01-01T00:00:00Z"),
                        tuple("Failed", true, "OutOfMemory", "2026-01-01T00:00:04Z"),
                        tuple("Finished", true, "Failed", "2026-01-01T00:00:04Z"));
        assertThat(status.summary().duration()).isEqualTo("4s");
    }

    @Test
    void aStageCountsOnlyTheAttemptsThatCount() {
        tracker.running("", START);
        record(new Decision.StageCreated(0, "words", List.of(), 5, StageKey.ofShuffle("a"), List.of("Combines")));
        record(new Decision.StageChanged(0, StageState.RUNNING));
        record(new Decision.AttemptFailed(launch(0, 0), new Ending.Disrupted("evicted")));
        for (int task = 0; task < 4; task++) {
            TaskMetrics metrics = new TaskMetrics(1, 2, 1, 3, 4, 5, Map.of("step 2 (filter)", 7L));
            record(new Decision.AttemptAccepted(launch(0, task), Duration.ofSeconds(task + 1), metrics, 1 << 20));
        }
        record(new Decision.TaskReopened(0, 3));
        launch(0, 3);

        ShuffleJobStatus status = tracker.status(START.plusSeconds(12));

        StageStatus.Tasks tasks = new StageStatus.Tasks(5, 3, 1, 1, 6);
        assertThat(status.stages())
                .containsExactly(new StageStatus(
                        0,
                        "words",
                        List.of(),
                        "Running",
                        tasks,
                        new StageStatus.Executors(1, 0),
                        3,
                        6,
                        3,
                        9,
                        12,
                        15,
                        2000L,
                        3000L,
                        START.toString(),
                        null,
                        StageKey.ofShuffle("a").text(),
                        List.of("Combines"),
                        List.of(new StageStatus.StepRows("step 2 (filter)", 28))));
        assertThat(status.summary()).isEqualTo(new JobSummary("Running", "0/1", "3/5", "3.0Mi", "12s"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 50})
    void statusStaysUnder64KiBWhateverTheJob(int mostParents) throws Exception {
        String awkward = "\u0001é\"𝄞".repeat(400_000);
        long large = Long.MAX_VALUE / 100_000;
        for (int id = 0; id < 5_000; id++) {
            List<Integer> parents = IntStream.range(Math.max(0, id - mostParents), id)
                    .mapToObj(parent -> 100_000 + parent)
                    .toList();
            record(new Decision.StageCreated(
                    100_000 + id,
                    awkward,
                    parents,
                    500_000,
                    StageKey.ofShuffle("a"),
                    Collections.nCopies(id < 4_900 ? 0 : 20, awkward)));
            record(new Decision.StageChanged(100_000 + id, StageState.RUNNING));
            TaskMetrics metrics = new TaskMetrics(
                    large,
                    large,
                    large,
                    large,
                    large,
                    large,
                    IntStream.range(0, id < 4_900 ? 0 : 40)
                            .boxed()
                            .collect(Collectors.toMap(step -> step + awkward.substring(0, 500), step -> large)));
            record(new Decision.AttemptAccepted(launch(100_000 + id, 0), Duration.ofDays(99), metrics, large));
            record(new Decision.StageChanged(100_000 + id, id == 7 ? StageState.FAILED : StageState.SUCCEEDED));
        }
        List<OutputStatus> outputs = Collections.nCopies(
                1_000, new OutputStatus(awkward, large, large, large, "7d0c1f4e-5b1a-4c58-9a53-0e2f6b8d9c11"));
        tracker.fail(FailureReason.TASK_FAILED, "step 3: " + awkward + " raise it", outputs, START);

        ShuffleJobStatus status = tracker.status(START);

        JsonMapper json = JsonMapper.builder()
                .defaultPropertyInclusion(
                        ResourceJson.MAPPER.getSerializationConfig().getDefaultPropertyInclusion())
                .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                .build();
        assertThat(json.writeValueAsBytes(status).length).isLessThan(62 * 1024);
        assertThat(status.holding("Failed").orElseThrow().message())
                .startsWith("step 3: ")
                .endsWith(" raise it");
        assertThat(status.stages()).extracting(StageStatus::id).contains(100_007, 104_999);
        assertThat(status.summary().stages()).isEqualTo("4999/5000");
    }

    @ParameterizedTest
    @CsvSource({"0,0", "1023,1023", "1536,1.5Ki", "42991616,41Mi", "10737418240,10Gi"})
    void sizesAreShort(long bytes, String text) {
        assertThat(Texts.size(bytes)).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource({"-1,0s", "119,119s", "190,3m10s", "900,15m", "11100,3h5m"})
    void durationsAreShort(long seconds, String text) {
        assertThat(Texts.duration(Duration.ofSeconds(seconds))).isEqualTo(text);
    }

    private Attempt launch(int stage, int task) {
        Attempt attempt = new Attempt("id", stage, task, task, "executor", List.of(), new Attempt.ToDriver("a"), START);
        record(new Decision.AttemptLaunched(attempt));
        return attempt;
    }

    private void record(Decision decision) {
        tracker.record(decision, START);
    }
}
