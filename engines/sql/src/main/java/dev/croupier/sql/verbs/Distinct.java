package dev.croupier.sql.verbs;

import dev.croupier.crd.DistinctStep;
import dev.croupier.duckdb.Schema;
import dev.croupier.failure.JobFailure;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Ordering;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One row for each value of the keys, or of the whole row. Map tasks drop the duplicates that they hold. */
public record Distinct(
        Schema schema,
        List<Expression> keys,
        boolean wholeRows,
        List<Ordering> orderings,
        @Nullable Integer partitions) implements Verb {

    public static Distinct check(DistinctStep step, StepChecker checker) {
        List<Expression> by = checker.keys(step.by());
        List<Ordering> orderings = checker.orderings(step.orderBy());
        if (by.isEmpty() && !orderings.isEmpty()) {
            throw JobFailure.invalidJob("orderBy chooses among rows with the same `by`, which is missing.");
        }
        checker.refuseRelianceOnSort(!by.isEmpty() && orderings.isEmpty(), "Say which row to keep with orderBy.");
        List<Expression> keys = by.isEmpty()
                ? checker.input().columns().stream()
                        .map(column -> checker.parser().column(column.name()))
                        .toList()
                : by;
        keys.forEach(key -> StepChecker.checkHashable(key, checker.typeOf(key)));
        return new Distinct(checker.input(), keys, by.isEmpty(), orderings, StepChecker.partitions(step.partitions()));
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Needs.plus(needed, schema, Needs.keysAnd(keys, orderings));
    }

    @Override
    public Optional<String> filterColumn(int input, String column) {
        return Needs.ifKey(column, schema, keys);
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        Relation rows = inputs.get(0);
        Relation grouped = rows;
        if (!planner.isGrouped(rows, keys, partitions)) {
            grouped = KeySampler.skipsCombining(planner, step, rows, keys)
                    ? planner.hash(step, rows, needs(0, needed), keys, partitions)
                            .noting(KeySampler.SKIPPED)
                    : planner.hash(step, rows.map(step, schema, this::query), needs(0, needed), keys, partitions);
        }
        return grouped.map(step, schema, this::query).unrepeatableIf(!wholeRows);
    }

    private String query(String from) {
        return wholeRows
                ? "SELECT DISTINCT * FROM " + from
                : "SELECT * FROM " + from + " QUALIFY row_number() OVER (" + StepChecker.partitionBy(keys)
                        + StepChecker.orderBy(orderings) + ") = 1";
    }
}
