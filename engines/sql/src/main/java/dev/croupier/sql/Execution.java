package dev.croupier.sql;

import dev.croupier.commit.JobOutputs;
import dev.croupier.commit.OutputCommitter;
import dev.croupier.commit.PublishedOutput;
import dev.croupier.commit.Staged;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.write.Output;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.WriteCode;
import dev.croupier.sql.verbs.Show;
import dev.croupier.sql.verbs.Write;
import java.io.PrintStream;
import java.util.List;
import java.util.Set;

/** Runs a job's writes and shows in order. No output is published until all are staged. */
final class Execution {
    private final List<StepNode> ends;
    private final Planner planner;
    private final PrintStream out;
    private final JobOutputs outputs;
    private final Publication publication;

    Execution(List<StepNode> ends, Planner planner, JobOutputs outputs, PrintStream out) {
        this.ends = ends;
        this.planner = planner;
        this.outputs = outputs;
        this.publication = new Publication(ends, outputs);
        this.out = out;
    }

    List<PublishedOutput> run() {
        try {
            if (!publication.resume()) {
                publication.check();
                PhysicalPlan plan = new PhysicalPlan(ends, planner);
                publication.begin();
                ends.forEach(end -> stage(end, plan));
                publication.publish();
            }
            return outputs.published();
        } finally {
            publication.abort();
        }
    }

    private void stage(StepNode end, PhysicalPlan plan) {
        if (end.verb() instanceof Show show) {
            List<List<String>> rows = planner.take(plan.relation(end));
            out.print(TextTable.format(show.schema(), rows.subList(0, Math.min(rows.size(), show.rows()))));
            out.flush();
        } else if (end.verb() instanceof Write write) {
            OutputCommitter committer = write.output().committer();
            long rows =
                    committer.isPublished() ? committer.published().rows() : stage(plan.relation(end), write.output());
            if (rows > write.mostRows()) {
                JobFailure failure = tooManyBadRows(end, plan.relation(end), rows, write);
                publication.publishBadRows(end.step());
                throw failure;
            }
        }
    }

    private long stage(Relation relation, Output output) {
        List<Staged> results = planner.run(relation, new WriteCode(relation.pipeline(), output.sink()));
        output.accept(results);
        return results.stream().mapToLong(Staged::rows).sum();
    }

    private JobFailure tooManyBadRows(StepNode end, Relation rejects, long rows, Write write) {
        Relation firstOfEach = new Show(rejects.schema(), 1).plan(planner, end.step(), List.of(rejects), Set.of());
        List<String> first = planner.collect(firstOfEach).get(0);
        return JobFailure.badData(
                        "%d rows are bad, and badRows.max is %d. They are set aside in %s. The first is in %s, line %s: %s"
                                .formatted(
                                        rows,
                                        write.mostRows(),
                                        write.output().location(),
                                        first.get(0),
                                        first.get(1),
                                        first.get(3)))
                .atStep(end.step().toString());
    }
}
