package dev.croupier.table.verbs;

import dev.croupier.table.plan.Planner;
import dev.croupier.table.plan.Relation;
import dev.croupier.table.plan.StepLabel;
import dev.croupier.table.read.Source;
import dev.croupier.table.sql.Schema;
import java.util.List;
import java.util.Set;

/** The rows that a read with {@code badRows} sets aside. */
public record ReadRejects(Source.Rejects rejects) implements Verb {
    @Override
    public Schema schema() {
        return rejects.schema();
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Set.of();
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        return planner.scan(step, rejects.scan(), schema());
    }
}
