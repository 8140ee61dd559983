package dev.croupier.ui.report;

import java.util.List;
import java.util.stream.LongStream;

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

    private final List<Stage> stages;
    private final long span;

    Timeline(List<Stage> stages, long jobMillis) {
        this.stages = stages;
        this.span = Math.max(1, jobMillis);
    }

    Html html() {
        long day = 86_400_000;
        long tick = LongStream.of(ROUND_MILLIS)
                .filter(round -> round * MOST_TICKS >= span)
                .findFirst()
                .orElse((span / day / MOST_TICKS + 1) * day);
        Html axis = Html.join(LongStream.rangeClosed(0, span / tick)
                .mapToObj(i -> Html.of(
                        "<span style=\"left:%s%%\">%s</span>",
                        percent(i * tick), i == 0 ? "0" : Units.time(i * tick))));
        return Html.of(
                """
                <table class="timeline" style="--tick:%s%%">
                <thead><tr><th></th><th><div class="axis">%s</div></th><th></th></tr></thead>
                %s%s</table>""",
                percent(tick),
                axis,
                startUp(),
                Html.join(stages.stream().filter(Stage::ran).map(this::row)));
    }

    private Html startUp() {
        long millis =
                stages.stream().filter(Stage::ran).mapToLong(Stage::from).min().orElse(span);
        return row(Html.of("<b></b> <span class=\"soft\">starting and planning</span>"), "Waiting", 0, millis);
    }

    private Html row(Stage stage) {
        return row(stage.link(), stage.status().state(), stage.from(), stage.millis());
    }

    private Html row(Html label, String state, long from, long millis) {
        return Html.of(
                "<tr><td>%s</td><td><div class=\"lane\"><i class=\"%s\" style=\"left:%s%%;width:%s%%\"></i></div></td><td>%s</td></tr>",
                label, state, percent(from), percent(millis), Units.time(millis));
    }

    private double percent(long millis) {
        return 100.0 * millis / span;
    }
}
