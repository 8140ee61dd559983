package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.files.read.Condition;
import dev.croupier.files.read.Source;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Predicates;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The files of a read step.
 *
 * @param conditions what the filters right after it ask, by which whole files may be left out
 */
public record Read(Source source, Session session, List<Condition> conditions) implements Verb {
    /** The same read, knowing of a filter on its rows. */
    public Read under(List<Expression> conjuncts) {
        List<Condition> all = new ArrayList<>(conditions);
        for (Expression conjunct : conjuncts) {
            Predicates.plainColumns(conjunct, schema())
                    .ifPresent(columns -> all.add(new Condition(conjunct.sql(), columns)));
        }
        return new Read(source, session, all);
    }

    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Set.of();
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        return planner.scan(step, source.scan(session, needed, conditions), schema());
    }
}
