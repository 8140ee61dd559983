package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.failure.JobFailure;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.PipelineRunner;
import dev.croupier.sql.task.StepLabel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The first rows, taking partitions in order. The result is one partition. */
public record Limit(Schema schema, long rows) implements Verb {
    private static final Column PARTITION = new Column(Schema.RESERVED_PREFIX + "partition", "INTEGER");
    private static final Column POSITION = new Column(Schema.RESERVED_PREFIX + "position", "BIGINT");

    public static Limit check(long rows, StepChecker checker) {
        if (rows < 0) {
            throw JobFailure.invalidJob("the count is " + rows + ", but cannot be negative.");
        }
        return new Limit(checker.input(), rows);
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return needed;
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        Relation first = inputs.get(0).map(step, schema, from -> "SELECT * FROM " + from + " LIMIT " + rows);
        return (first.partitions() == 1 ? first : gather(planner, step, first, needed))
                .ofAtMost(rows)
                .unrepeatableIf(true);
    }

    /** Rows carry their place with them, since a reducer fetches server by server and not in the order of the maps. */
    private Relation gather(Planner planner, StepLabel step, Relation first, Set<String> needed) {
        List<Column> columns = new ArrayList<>(schema.columns());
        columns.addAll(List.of(PARTITION, POSITION));
        Set<String> carried = new HashSet<>(needed);
        carried.addAll(List.of(PARTITION.name(), POSITION.name()));
        Relation numbered = first.map(
                step,
                new Schema(columns),
                from -> "SELECT *, " + PARTITION.from(PipelineRunner.PARTITION) + ", "
                        + POSITION.from("row_number() OVER ()") + " FROM " + from);
        String place = PARTITION.identifier() + ", " + POSITION.identifier();
        return planner.gather(step, numbered, carried)
                .map(
                        step,
                        schema,
                        from -> "SELECT * EXCLUDE (" + place + ") FROM " + from + " ORDER BY " + place + " LIMIT "
                                + rows);
    }
}
