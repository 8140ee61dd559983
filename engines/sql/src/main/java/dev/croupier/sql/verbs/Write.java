package dev.croupier.sql.verbs;

import dev.croupier.crd.WriteStep;
import dev.croupier.duckdb.Schema;
import dev.croupier.files.write.Output;
import dev.croupier.sql.expression.Ordering;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.Set;

/**
 * An output of the job.
 *
 * @param mostRows how many rows it may have, which is bounded only for those that a read sets aside
 */
public record Write(Schema schema, Output output, long mostRows) implements Verb {
    /** A step's {@code sortBy}, checked and written out as the planner reads it. */
    public static List<String> checkSortBy(WriteStep step, StepChecker checker) {
        return checker.orderings(step.sortBy()).stream().map(Ordering::sql).toList();
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Set.copyOf(schema.names());
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        return inputs.get(0).partOf(step);
    }
}
