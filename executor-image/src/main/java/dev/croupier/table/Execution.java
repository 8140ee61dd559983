package dev.croupier.table;

import dev.croupier.commit.PublishedOutput;
import dev.croupier.commit.Staged;
import dev.croupier.failure.JobFailure;
import dev.croupier.table.plan.Planner;
import dev.croupier.table.plan.Relation;
import dev.croupier.table.task.StepLabel;
import dev.croupier.table.task.WriteCode;
import dev.croupier.table.verbs.Show;
import dev.croupier.table.verbs.Verb;
import dev.croupier.table.verbs.Write;
import dev.croupier.table.write.Output;
import dev.croupier.table.write.Sink;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs a job's writes and shows in order. No output is published until all are staged. */
final class Execution {
    private final List<Node> ends;
    private final Planner planner;
    private final PhysicalPlan plan;
    private final PrintStream out;
    private final Map<Node, List<Staged>> staged = new HashMap<>();

    Execution(List<Node> ends, Planner planner, PrintStream out) {
        this.ends = ends;
        this.planner = planner;
        this.plan = new PhysicalPlan(ends, planner);
        this.out = out;
    }

    List<PublishedOutput> run() {
        try {
            ends.forEach(this::stage);
            List<PublishedOutput> outputs = new ArrayList<>();
            for (Node end : ends) {
                if (end.verb() instanceof Write write) {
                    outputs.add(StepFailures.at(end.step(), () -> publish(end, write.output())));
                }
            }
            return outputs;
        } catch (RuntimeException failure) {
            ends.stream().map(Node::verb).forEach(Execution::abort);
            throw failure;
        }
    }

    private void stage(Node end) {
        if (end.verb() instanceof Show show) {
            List<List<String>> rows = planner.take(plan.relation(end));
            out.print(TextTable.format(show.schema(), rows.subList(0, Math.min(rows.size(), show.rows()))));
            out.flush();
        } else if (end.verb() instanceof Write write && !write.output().isPublished()) {
            Relation relation = plan.relation(end);
            Sink sink = StepFailures.at(end.step(), write.output()::sink);
            List<Staged> results = planner.run(relation, new WriteCode(relation.pipeline(), sink));
            long rows = results.stream().mapToLong(Staged::rows).sum();
            if (rows > write.mostRows()) {
                throw tooManyBadRows(end.step(), relation, rows, write.mostRows());
            }
            staged.put(end, results);
        }
    }

    private JobFailure tooManyBadRows(StepLabel step, Relation rejects, long rows, long most) {
        Relation firstOfEach = new Show(rejects.schema(), 1).plan(planner, step, List.of(rejects), Set.of());
        List<String> first = planner.collect(firstOfEach).get(0);
        return JobFailure.badData("%d rows are bad, and badRows.max is %d. The first is in %s, line %s: %s"
                        .formatted(rows, most, first.get(0), first.get(1), first.get(3)))
                .at(step.toString());
    }

    private PublishedOutput publish(Node end, Output output) {
        List<Staged> results = staged.get(end);
        return results == null ? output.finishEarlier() : output.publish(results);
    }

    private static void abort(Verb end) {
        if (end instanceof Write write) {
            write.output().abort();
        }
    }
}
