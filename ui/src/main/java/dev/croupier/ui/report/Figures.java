package dev.croupier.ui.report;

import dev.croupier.crd.StageStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Where the time, the bytes and the skew are: in a few sentences, and in a table of all the stages. */
final class Figures {
    record Finding(boolean warns, String topic, TimedStage stage, String words) {}

    /** @param percent of the largest such figure on the page */
    record Meter(String text, String percent, String note) {}

    /** @param percent of the longest task, by which it outlasts the median one */
    record Skew(String longest, String ratio, String percent, String median) {}

    record Row(TimedStage stage, String tasks, String failures, Meter time, List<Meter> data, Optional<Skew> skew) {}

    private final List<TimedStage> stages;
    private final long mostMillis;
    private final long mostBytes;

    Figures(List<TimedStage> stages) {
        this.stages = stages;
        mostMillis = stages.stream().mapToLong(TimedStage::millis).max().orElse(0);
        mostBytes = stages.stream()
                .mapToLong(stage ->
                        Math.max(stage.status().bytesIn(), stage.status().bytesOut()))
                .max()
                .orElse(0);
    }

    List<Finding> findings(long jobMillis) {
        return Stream.of(
                        most(TimedStage::millis)
                                .map(stage -> new Finding(
                                        false,
                                        "Time",
                                        stage,
                                        "took longest: " + Units.time(stage.millis()) + ", "
                                                + Math.round(100.0 * stage.millis() / jobMillis) + "% of the job.")),
                        most(stage -> stage.status().bytesOut())
                                .map(stage -> new Finding(
                                        false,
                                        "Bytes",
                                        stage,
                                        "wrote most: "
                                                + Units.size(stage.status().bytesOut()) + ".")),
                        most(stage -> stage.isSkewed() ? stage.longestTask() - stage.medianTask() : 0)
                                .map(stage -> new Finding(
                                        true,
                                        "Skew",
                                        stage,
                                        "had a task of " + Units.time(stage.longestTask()) + ", "
                                                + Units.decimal(stage.skew())
                                                + " times its median. Look for one large key or file.")),
                        most(stage -> stage.status().spillBytes())
                                .map(stage -> new Finding(
                                        true,
                                        "Spill",
                                        stage,
                                        "put " + Units.size(stage.status().spillBytes())
                                                + " on disk. More memory or more partitions would spare that.")))
                .flatMap(Optional::stream)
                .toList();
    }

    List<Row> rows() {
        return stages.stream().map(this::row).toList();
    }

    private Optional<TimedStage> most(ToLongFunction<TimedStage> amount) {
        return stages.stream().filter(stage -> amount.applyAsLong(stage) > 0).max(Comparator.comparingLong(amount));
    }

    private Row row(TimedStage stage) {
        StageStatus status = stage.status();
        StageStatus.Tasks tasks = status.tasks();
        return new Row(
                stage,
                status.state().equals("Succeeded")
                        ? Units.number(tasks.total())
                        : tasks.succeeded() + " of " + tasks.total() + ", " + status.state(),
                tasks.failed() == 0 ? "" : Units.count(tasks.failed(), "failed attempt"),
                new Meter(
                        Units.time(stage.millis()),
                        Units.percent(stage.millis(), mostMillis),
                        status.spillBytes() == 0 ? "" : "spilled " + Units.size(status.spillBytes())),
                List.of(data(status.bytesIn(), status.recordsIn()), data(status.bytesOut(), status.recordsOut())),
                Optional.ofNullable(status.longestTaskMillis())
                        .map(longest -> new Skew(
                                Units.time(longest),
                                Units.decimal(stage.skew()),
                                Units.percent(longest - stage.medianTask(), longest),
                                Units.time(stage.medianTask()))));
    }

    private Meter data(long bytes, long records) {
        return new Meter(Units.size(bytes), Units.percent(bytes, mostBytes), Units.count(records, "record"));
    }
}
