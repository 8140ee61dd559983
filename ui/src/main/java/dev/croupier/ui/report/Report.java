package dev.croupier.ui.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.JobSummary;
import dev.croupier.crd.OutputStatus;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.crd.StageStatus;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A job's status as one page, which has no script and fetches nothing. */
public final class Report {
    private final String name;
    private final ShuffleJobStatus status;
    private final Instant start;
    private final List<Stage> stages;
    private final long millis;

    /** A job that has not ended is drawn as far as {@code now}. */
    public Report(String name, ShuffleJobStatus status, Instant now) {
        this(name, status, requireNonNullElse(status.stages(), List.of()), now);
    }

    /** With more stages than the status lists. */
    public Report(String name, ShuffleJobStatus status, List<StageStatus> stages, Instant now) {
        this.name = name;
        this.status = status;
        start = Stream.concat(Stream.of(status.startTime()), stages.stream().map(StageStatus::startTime))
                .filter(Objects::nonNull)
                .map(Instant::parse)
                .min(Comparator.naturalOrder())
                .orElse(now);
        Instant end = status.completionTime() == null ? now : Instant.parse(status.completionTime());
        this.stages = stages.stream().map(stage -> Stage.of(stage, start, end)).toList();
        // The job's end is in whole seconds, and so can come before a stage's.
        millis = Math.max(
                Stage.between(start, end),
                this.stages.stream()
                        .mapToLong(stage -> stage.from() + stage.millis())
                        .max()
                        .orElse(0));
    }

    public String html() throws IOException {
        String state = state();
        Figures figures = new Figures(stages);
        Html details = stages.isEmpty()
                ? Html.NONE
                : Html.join(Stream.of(
                        section(
                                "Stage graph",
                                "The darker, the longer it took. " + omission(),
                                new Graph(stages).html()),
                        choices(),
                        section("Timeline", "", new Timeline(stages, millis).html()),
                        section("Time, bytes and skew", "", figures.table())));
        return Html.of(
                        """
                <!doctype html>
                <html lang="en"><head><meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <title>%s · Croupier</title><style>%s</style></head><body>
                <header><h1>%s</h1><span class="state %s">%s</span><span class="soft">Croupier · started %s</span></header>
                %s
                <section><dl>%s</dl>%s</section>
                %s
                %s
                </body></html>
                """,
                        name,
                        style(),
                        name,
                        state,
                        state,
                        start.truncatedTo(ChronoUnit.SECONDS)
                                .toString()
                                .replace('T', ' ')
                                .replace("Z", " UTC"),
                        trouble(),
                        totals(),
                        figures.findings(millis),
                        details,
                        Html.join(Stream.of(skipped(), outputs())))
                .markup();
    }

    private String state() {
        return Stream.of(JobCondition.COMPLETE, JobCondition.FAILED, JobCondition.RUNNING)
                .filter(type -> status.holding(type).isPresent())
                .findFirst()
                .orElse("Waiting");
    }

    /** Why the job failed, or why it waits. */
    private Html trouble() {
        Optional<JobCondition> waiting = requireNonNullElse(status.conditions(), List.<JobCondition>of()).stream()
                .filter(condition ->
                        condition.type().equals(JobCondition.RUNNING) && !condition.holds() && !status.finished())
                .findFirst();
        return status.holding(JobCondition.FAILED)
                .or(() -> waiting)
                .map(condition -> Html.of(
                        "<section class=\"%s\"><h2>%s</h2><pre>%s</pre></section>",
                        condition.type(), condition.reason(), requireNonNullElse(condition.message(), "")))
                .orElse(Html.NONE);
    }

    private Html totals() {
        JobSummary summary = requireNonNullElse(status.summary(), new JobSummary("", "0/0", "0/0", "0", ""));
        long written = requireNonNullElse(status.outputs(), List.<OutputStatus>of()).stream()
                .mapToLong(OutputStatus::bytes)
                .sum();
        return Html.join(Stream.of(
                total("Duration", Units.time(millis)),
                total("Stages", summary.stages()),
                total("Tasks", summary.tasks()),
                total("Failed attempts", Units.number(sum(stage -> stage.tasks().failed()))),
                total("Shuffled", summary.shuffled().replaceFirst("[KMGTPE]i$|$", " $0B")),
                total("Spilled", Units.size(sum(StageStatus::spillBytes))),
                total("Published", Units.size(written))));
    }

    private String omission() {
        JobSummary summary = status.summary();
        String all = summary == null ? "" : summary.stages().replaceFirst(".*/", "");
        return summary == null || all.equals(Integer.toString(stages.size()))
                ? ""
                : "The job's status keeps " + stages.size() + " of its " + all
                        + " stages, and only those are on this page.";
    }

    private Html choices() {
        Html rows = Html.join(stages.stream()
                .filter(stage -> !stage.choices().isEmpty())
                .map(stage -> Html.of(
                        "<tr><td>%s</td><td>%s</td></tr>",
                        stage.link(),
                        Html.join(stage.choices().stream().map(choice -> Html.of("<div>%s</div>", choice))))));
        return rows.equals(Html.NONE)
                ? Html.NONE
                : section("What the planner chose", "", Html.of("<table class=\"choices\">%s</table>", rows));
    }

    private Html skipped() {
        return Skipped.phrase(status)
                .map(rows -> section("Skipped rows", "", Html.of("<p>%s</p>", rows)))
                .orElse(Html.NONE);
    }

    private Html outputs() {
        List<OutputStatus> outputs = requireNonNullElse(status.outputs(), List.of());
        Html rows = Html.join(outputs.stream()
                .map(output -> Html.of(
                        "<tr><td>%s</td><td>%s</td><td>%s</td><td>%s</td></tr>",
                        output.path(),
                        Units.number(output.rows()),
                        Units.number(output.files()),
                        Units.size(output.bytes()))));
        return outputs.isEmpty()
                ? Html.NONE
                : section(
                        "Outputs",
                        "",
                        Html.of(
                                "<table><thead><tr><th>Path</th><th>Rows</th><th>Files</th><th>Size</th></tr></thead>%s</table>",
                                rows));
    }

    private long sum(ToLongFunction<StageStatus> amount) {
        return stages.stream().map(Stage::status).mapToLong(amount).sum();
    }

    private static Html total(String label, String value) {
        return Html.of("<div><dt>%s</dt><dd>%s</dd></div>", label, value);
    }

    private static Html section(String title, String note, Html body) {
        return Html.of("<section><h2>%s<small>%s</small></h2>\n%s</section>", title, note, body);
    }

    private static Html style() throws IOException {
        try (InputStream css = requireNonNull(Report.class.getResourceAsStream("report.css"))) {
            return new Html(new String(css.readAllBytes(), UTF_8));
        }
    }
}
