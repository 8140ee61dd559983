package dev.croupier.operator.job;

import dev.croupier.coordinator.events.Notice;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.JobSummary;
import dev.croupier.crd.ShuffleJobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the turns of one job's life as Kubernetes events. */
final class Announcer {
    /** A crowded job can wait between any two stages, and a lost node takes many pods at once. */
    private static final Duration REPEAT_AFTER = Duration.ofMinutes(1);

    /** One event. */
    record News(boolean warning, String reason, String message) {}

    private final Consumer<News> record;
    private final Map<String, Instant> lastTold = new HashMap<>();
    private String state;
    private long lastNotice;

    /** @param stored what an earlier operator has told already */
    Announcer(Consumer<News> record, @Nullable ShuffleJobStatus stored) {
        this.record = record;
        state = Optional.ofNullable(stored).map(Announcer::stateOf).orElse("");
    }

    /** Call this with each status once it is stored, so that no event tells of something that did not come to be. */
    void stored(ShuffleJobStatus status, Instant now) {
        String before = state;
        state = stateOf(status);
        if (state.equals(before)) {
            return;
        }
        if (before.equals(JobCondition.SUSPENDED) && !status.finished()) {
            record.accept(new News(false, "Resumed", "The job goes on from its finished stages."));
        }
        switch (state) {
            case "Starting" -> {
                if (before.isEmpty()) {
                    record.accept(new News(false, "Started", "The job runs the image " + status.image() + "."));
                }
            }
            case JobCondition.RUNNING -> seldom(new News(false, state, "Work is moving."), now);
            case JobCondition.SUSPENDED ->
                record.accept(new News(false, state, "The job gives up its pods, and keeps its shuffle volumes."));
            case JobCondition.COMPLETE -> {
                JobSummary summary = Objects.requireNonNull(status.summary());
                record.accept(new News(false, "Completed", "The job took " + summary.duration() + "."));
            }
            case JobCondition.FAILED ->
                status.holding(JobCondition.FAILED)
                        .ifPresent(failed -> record.accept(new News(true, failed.reason(), failed.message())));
            default ->
                status.condition(JobCondition.RUNNING)
                        .ifPresent(wait -> seldom(new News(!state.equals("Queued"), state, wait.message()), now));
        }
    }

    /** Passes on those of the coordinator's notices that are new. Each is of something that went wrong. */
    void noticed(List<Notice> notices, Instant now) {
        for (Notice notice : notices) {
            if (notice.number() > lastNotice) {
                lastNotice = notice.number();
                seldom(new News(true, notice.reason(), notice.message()), now);
            }
        }
    }

    private void seldom(News news, Instant now) {
        if (now.isAfter(lastTold.getOrDefault(news.reason(), Instant.EPOCH).plus(REPEAT_AFTER))) {
            lastTold.put(news.reason(), now);
            record.accept(news);
        }
    }

    private static String stateOf(ShuffleJobStatus status) {
        return Optional.ofNullable(status.summary()).map(JobSummary::state).orElse("");
    }
}
