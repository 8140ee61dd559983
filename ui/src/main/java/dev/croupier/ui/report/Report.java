package dev.croupier.ui.report;

import static java.util.Objects.requireNonNullElse;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.croupier.crd.JobCondition;
import dev.croupier.crd.JobSummary;
import dev.croupier.crd.OutputStatus;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.crd.StageStatus;
import java.io.StringWriter;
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
    /** What {@code report.mustache} shows. It escapes every value. */
    record Page(
            String job,
            String jobState,
            String started,
            Optional<JobCondition> trouble,
            List<Total> totals,
            List<Figures.Finding> findings,
            String omission,
            List<Graph.Band> bands,
            List<TimedStage> counters,
            List<TimedStage> choosers,
            Timeline timeline,
            List<Figures.Row> rows,
            Optional<String> skipped,
            List<Written> outputs) {}

    record Total(String label, String value) {}

    record Written(String path, Optional<String> committedBy, String records, String files, String size) {}

    private final String name;
    private final ShuffleJobStatus status;
    private final Instant start;
    private final List<TimedStage> stages;
    private final long millis;

    /** A job that has not ended is drawn as far as {@code now}. */
    public Report(String name, ShuffleJobStatus status, Instant now) {
        this(name, status, status.stagesOrEmpty(), now);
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
        this.stages =
                stages.stream().map(stage -> TimedStage.of(stage, start, end)).toList();
        // The job's end is in whole seconds, and so can come before a stage's.
        millis = Math.max(
                TimedStage.between(start, end),
                this.stages.stream()
                        .mapToLong(stage -> stage.from() + stage.millis())
                        .max()
                        .orElse(0));
    }

    public String html() {
        Figures figures = new Figures(stages);
        Page page = new Page(
                name,
                state(),
                start.truncatedTo(ChronoUnit.SECONDS)
                        .toString()
                        .replace('T', ' ')
                        .replace("Z", " UTC"),
                trouble(),
                totals(),
                figures.findings(millis),
                omission(),
                new Graph(stages).bands(),
                stages.stream().filter(stage -> !stage.steps().isEmpty()).toList(),
                stages.stream().filter(stage -> !stage.choices().isEmpty()).toList(),
                new Timeline(stages, millis),
                figures.rows(),
                Skipped.phrase(status),
                status.outputsOrEmpty().stream()
                        .map(output -> new Written(
                                output.path(),
                                Optional.ofNullable(output.committedBy()),
                                Units.number(output.rows()),
                                Units.number(output.files()),
                                Units.size(output.bytes())))
                        .toList());
        return new DefaultMustacheFactory("dev/croupier/ui/report")
                .compile("report.mustache")
                .execute(new StringWriter(), page)
                .toString();
    }

    private String state() {
        return Stream.of(JobCondition.COMPLETE, JobCondition.FAILED, JobCondition.RUNNING)
                .filter(type -> status.holding(type).isPresent())
                .findFirst()
                .orElse("Waiting");
    }

    /** Why the job failed, or why it waits. */
    private Optional<JobCondition> trouble() {
        return status.holding(JobCondition.FAILED)
                .or(() -> status.condition(JobCondition.RUNNING)
                        .filter(running -> !running.holds() && !status.finished()));
    }

    private List<Total> totals() {
        JobSummary summary = requireNonNullElse(status.summary(), new JobSummary("", "0/0", "0/0", "0", ""));
        long written =
                status.outputsOrEmpty().stream().mapToLong(OutputStatus::bytes).sum();
        return List.of(
                new Total("Duration", Units.time(millis)),
                new Total("Stages", summary.stages()),
                new Total("Tasks", summary.tasks()),
                new Total(
                        "Failed attempts",
                        Units.number(sum(stage -> stage.tasks().failed()))),
                new Total("Shuffled", summary.shuffled().replaceFirst("[KMGTPE]i$|$", " $0B")),
                new Total("Spilled", Units.size(sum(StageStatus::spillBytes))),
                new Total("Published", Units.size(written)));
    }

    private String omission() {
        JobSummary summary = status.summary();
        String all = summary == null ? "" : summary.stages().replaceFirst(".*/", "");
        return summary == null || all.equals(Integer.toString(stages.size()))
                ? ""
                : "The job's status keeps " + stages.size() + " of its " + all
                        + " stages, and only those are on this page.";
    }

    private long sum(ToLongFunction<StageStatus> amount) {
        return stages.stream().map(TimedStage::status).mapToLong(amount).sum();
    }
}
