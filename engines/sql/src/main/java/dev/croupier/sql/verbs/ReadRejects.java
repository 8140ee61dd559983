package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Schema;
import dev.croupier.files.read.Condition;
import dev.croupier.files.read.Source;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.Set;

/** The rows that a read with {@code badRows} sets aside. */
public record ReadRejects(Read read) implements Verb {
    /** Only those in files that one of the job's uses of the read may open. */
    public ReadRejects among(List<Read> reads) {
        List<Read> uses =
                reads.stream().filter(use -> use.source().equals(read.source())).toList();
        List<Condition> common = uses.get(0).conditions().stream()
                .filter(condition ->
                        uses.stream().allMatch(use -> use.conditions().contains(condition)))
                .toList();
        return new ReadRejects(new Read(read.source(), read.session(), common));
    }

    @Override
    public Schema schema() {
        return Source.REJECTS;
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Set.of();
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        return planner.scan(step, read.source().scanRejects(read.session(), read.conditions()), schema());
    }
}
