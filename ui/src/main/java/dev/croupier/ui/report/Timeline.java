package dev.croupier.ui.report;

import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A bar for each stage that ran, on the job's clock. */
final class Timeline {
    private static final int MOST_TICKS = 8;
    private static final long[] ROUND_MILLIS = {
        10,
        20,
        50,
        100,
        200,
        500,
        1000,
        2000,
        5000,
        10_000,
        15_000,
        30_000,
        60_000,
        120_000,
        300_000,
        600_000,
        900_000,
        1_800_000,
        3_600_000,
        7_200_000,
        21_600_000
    };

    record Tick(String left, String time) {}

    /** @param stage empty for the time before the first */
    record Bar(Optional<TimedStage> stage, String style, String left, String width, String time) {}

    private final List<TimedStage> stages;
    private final long span;

    Timeline(List<TimedStage> stages, long jobMillis) {
        this.stages = stages;
        this.span = Math.max(1, jobMillis);
    }

    /** The distance between two ticks, in percent. */
    String tick() {
        return Units.percent(tickMillis(), span);
    }

    List<Tick> ticks() {
        long tick = tickMillis();
        return LongStream.rangeClosed(0, span / tick)
                .mapToObj(i -> new Tick(Units.percent(i * tick, span), i == 0 ? "0" : Units.time(i * tick)))
                .toList();
    }

    List<Bar> bars() {
        List<TimedStage> ran = stages.stream().filter(TimedStage::ran).toList();
        Bar startUp = bar(
                Optional.empty(),
                0,
                ran.stream().mapToLong(TimedStage::from).min().orElse(span));
        return Stream.concat(
                        Stream.of(startUp),
                        ran.stream().map(stage -> bar(Optional.of(stage), stage.from(), stage.millis())))
                .toList();
    }

    private Bar bar(Optional<TimedStage> stage, long from, long millis) {
        return new Bar(
                stage,
                stage.map(TimedStage::state).orElse("Waiting"),
                Units.percent(from, span),
                Units.percent(millis, span),
                Units.time(millis));
    }

    private long tickMillis() {
        long day = 86_400_000;
        return LongStream.of(ROUND_MILLIS)
                .filter(round -> round * MOST_TICKS >= span)
                .findFirst()
                .orElse((span / day / MOST_TICKS + 1) * day);
    }
}
