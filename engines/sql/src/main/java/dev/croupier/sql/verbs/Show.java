package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.Set;

/** The first rows, as text for the driver to print. */
public record Show(Schema schema, int rows) implements Verb {
    private static final int MOST_ROWS = 10_000;
    private static final int LONGEST_VALUE = 200;

    public static Show check(int rows, StepChecker checker) {
        if (rows < 0 || rows > MOST_ROWS) {
            throw JobFailure.invalidJob(
                    "the count is " + rows + ", but must be from 0 to " + MOST_ROWS + ". For more, use a write step.");
        }
        return new Show(checker.input(), rows);
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Set.copyOf(schema().names());
    }

    /** Each partition gives up to the whole count, and the driver keeps the first. */
    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        Schema texts = new Schema(schema.columns().stream()
                .map(column -> new Column(column.name(), "VARCHAR"))
                .toList());
        return inputs.get(0)
                .map(
                        step,
                        texts,
                        from -> "SELECT " + Sql.list(schema.columns(), Show::text) + " FROM " + from + " LIMIT "
                                + rows);
    }

    private static String text(Column column) {
        String text = "CAST(" + column.identifier() + " AS VARCHAR)";
        return "CASE WHEN length(%1$s) > %2$d THEN left(%1$s, %2$d) || '...' ELSE coalesce(%1$s, 'NULL') END AS %3$s"
                .formatted(text, LONGEST_VALUE, column.identifier());
    }
}
