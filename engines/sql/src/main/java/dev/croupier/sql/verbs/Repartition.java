package dev.croupier.sql.verbs;

import dev.croupier.crd.RepartitionStep;
import dev.croupier.duckdb.Schema;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.OutputPartitioning;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The same rows, repartitioned: by the hash of the keys, or evenly if there are none. */
public record Repartition(
        Schema schema, List<Expression> keys, @Nullable Integer partitions) implements Verb {
    public static Repartition check(RepartitionStep step, StepChecker checker) {
        return new Repartition(checker.input(), checker.keys(step.by()), StepChecker.partitions(step.partitions()));
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Needs.plus(needed, schema, keys);
    }

    @Override
    public Optional<String> filterColumn(int input, String column) {
        return Optional.of(column);
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        Relation rows = inputs.get(0);
        int buckets = planner.partitions(partitions, rows.bytes());
        if (buckets == 1) {
            return planner.group(step, rows, needed, List.of(), 1);
        }
        return keys.isEmpty()
                ? planner.exchange(step, rows, needed, new OutputPartitioning.RoundRobin(buckets))
                        .read()
                : planner.group(step, rows, needed, keys, buckets);
    }
}
