package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Scope;
import dev.croupier.sql.plan.Choice;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.plan.Sizing;
import dev.croupier.sql.task.StepLabel;
import java.util.List;

/** Finds out from a stage's first rows whether its map tasks gain anything by combining. */
final class KeySampler {
    static final String SKIPPED = "does not combine in the maps, since nearly every key is new";

    /** The sample takes a part of one task's time while the other slots wait, which only a long stage wins back. */
    private static final int LEAST_WAVES = 4;

    private static final int ROWS = 1_000_000;

    /** So few repeats among {@link #ROWS} mean ten million keys or more, about as many as a task has rows. */
    private static final double DISTINCT_SHARE = 0.95;

    private static final int USUAL_ROW_BYTES = 64;

    private static final Schema VERDICT = new Schema(List.of(new Column("distinct", "VARCHAR")));

    private KeySampler() {}

    static boolean skipsCombining(Planner planner, StepLabel step, Relation rows, List<Expression> keys) {
        Sizing sizing = planner.sizing();
        boolean isLong = sizing.waves(rows) >= LEAST_WAVES
                && rows.bytes() >= sizing.policy().smallestPartitionBytes();
        return !keys.isEmpty()
                && sizing.policy().makes(Choice.SKIP_COMBINING, isLong && areDistinct(planner, step, rows, keys));
    }

    private static boolean areDistinct(Planner planner, StepLabel step, Relation rows, List<Expression> keys) {
        // A filter may leave the first partition a few rows, which say nothing of the others.
        long leastRows = planner.sizing().policy().smallestPartitionBytes() / USUAL_ROW_BYTES;
        Relation verdict = rows.map(
                step,
                VERDICT,
                from -> "SELECT CAST(count(DISTINCT key) > " + DISTINCT_SHARE + " * greatest(count(*), " + leastRows
                        + ") AS VARCHAR)"
                        + " FROM (SELECT hash(" + Sql.list(keys, Expression::sql) + ") AS key FROM " + from + " AS "
                        + Sql.identifier(Scope.UNNAMED) + " LIMIT " + ROWS + ")");
        return planner.collectFirstPartition(verdict.noting("samples its keys, to see whether they repeat"))
                .contains(List.of("true"));
    }
}
