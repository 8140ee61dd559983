package dev.croupier.ui.report;

import dev.croupier.crd.StageStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Where the time, the bytes and the skew are: in a few sentences, and in a table of all the stages. */
final class Figures {
    private final List<Stage> stages;
    private final long mostMillis;
    private final long mostBytes;

    Figures(List<Stage> stages) {
        this.stages = stages;
        mostMillis = stages.stream().mapToLong(Stage::millis).max().orElse(0);
        mostBytes = stages.stream()
                .mapToLong(stage ->
                        Math.max(stage.status().bytesIn(), stage.status().bytesOut()))
                .max()
                .orElse(0);
    }

    Html findings(long jobMillis) {
        Optional<Html> time = most(Stage::millis)
                .map(stage -> finding(
                        "",
                        "Time",
                        stage,
                        "took longest: " + Units.time(stage.millis()) + ", "
                                + Math.round(100.0 * stage.millis() / jobMillis) + "% of the job."));
        Optional<Html> bytes = most(stage -> stage.status().bytesOut())
                .map(stage -> finding(
                        "",
                        "Bytes",
                        stage,
                        "wrote most: " + Units.size(stage.status().bytesOut()) + "."));
        Optional<Html> skew = most(stage -> stage.isSkewed() ? stage.longestTask() - stage.medianTask() : 0)
                .map(stage -> finding(
                        "warn",
                        "Skew",
                        stage,
                        "had a task of " + Units.time(stage.longestTask()) + ", " + Units.decimal(stage.skew())
                                + " times its median. Look for one large key or file."));
        Optional<Html> spill = most(stage -> stage.status().spillBytes())
                .map(stage -> finding(
                        "warn",
                        "Spill",
                        stage,
                        "put " + Units.size(stage.status().spillBytes())
                                + " on disk. More memory or more partitions would spare that."));
        Html items = Html.join(Stream.of(time, bytes, skew, spill).flatMap(Optional::stream));
        return items.equals(Html.NONE) ? items : Html.of("<ul>%s</ul>", items);
    }

    Html table() {
        return Html.of("""
                <table><thead><tr><th>Stage</th><th>Tasks</th><th>Time</th><th>In</th><th>Out</th>
                <th>Longest task</th></tr></thead>
                %s</table>""", Html.join(stages.stream().map(this::row)));
    }

    private Optional<Stage> most(ToLongFunction<Stage> amount) {
        return stages.stream().filter(stage -> amount.applyAsLong(stage) > 0).max(Comparator.comparingLong(amount));
    }

    private static Html finding(String style, String topic, Stage stage, String words) {
        return Html.of(
                "<li class=\"%s\"><b>%s</b><a href=\"#stage-%s\">Stage %s <span class=\"soft\">(%s)</span></a> %s</li>",
                style, topic, stage.id(), stage.id(), stage.status().name(), words);
    }

    private Html row(Stage stage) {
        StageStatus status = stage.status();
        if (!stage.ran()) {
            return Html.of(
                    "<tr id=\"stage-%s\"><td>%s</td><td colspan=\"5\" class=\"soft\">%s</td></tr>",
                    stage.id(), stage.link(), status.state());
        }
        String spill = status.spillBytes() == 0 ? "" : "spilled " + Units.size(status.spillBytes());
        return Html.of(
                "<tr id=\"stage-%s\"><td>%s</td>%s<td>%s%s<small>%s</small></td>%s%s%s</tr>",
                stage.id(),
                stage.link(),
                tasks(status),
                Units.time(stage.millis()),
                meter("", stage.millis(), mostMillis),
                spill,
                data(status.bytesIn(), status.recordsIn()),
                data(status.bytesOut(), status.recordsOut()),
                skew(stage));
    }

    private static Html tasks(StageStatus status) {
        StageStatus.Tasks tasks = status.tasks();
        return Html.of(
                "<td>%s<small class=\"bad\">%s</small></td>",
                status.state().equals("Succeeded")
                        ? Units.number(tasks.total())
                        : tasks.succeeded() + " of " + tasks.total() + ", " + status.state(),
                tasks.failed() == 0 ? "" : Units.count(tasks.failed(), "failed attempt"));
    }

    private Html data(long bytes, long records) {
        return Html.of(
                "<td>%s%s<small>%s</small></td>",
                Units.size(bytes), meter("bytes", bytes, mostBytes), Units.count(records, "record"));
    }

    /** The bar is the part of the longest task by which it outlasts the median one. */
    private static Html skew(Stage stage) {
        if (stage.status().longestTaskMillis() == null) {
            return Html.of("<td></td>");
        }
        return Html.of(
                "<td class=\"%s\">%s <span class=\"soft\">%s×</span>%s<small>median %s</small></td>",
                stage.isSkewed() ? "warn" : "",
                Units.time(stage.longestTask()),
                Units.decimal(stage.skew()),
                meter("", stage.longestTask() - stage.medianTask(), stage.longestTask()),
                Units.time(stage.medianTask()));
    }

    private static Html meter(String style, long part, long whole) {
        return Html.of(
                "<div class=\"meter %s\"><i style=\"width:%s%%\"></i></div>", style, 100.0 * part / Math.max(1, whole));
    }
}
