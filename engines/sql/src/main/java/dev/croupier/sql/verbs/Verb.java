package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Schema;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A step that has passed its checks. Column names here are spelt as their schema spells them. */
public sealed interface Verb
        permits Aggregate,
                Distinct,
                Filter,
                Join,
                Limit,
                Read,
                ReadRejects,
                Repartition,
                Select,
                Show,
                Sort,
                Union,
                Window,
                Write {
    Schema schema();

    /** The columns of an input that it takes to give the {@code needed} ones. Any other may be NULL throughout. */
    Set<String> needs(int input, Set<String> needed);

    /** The column of an input on which a filter has the same effect as one on this output column. */
    default Optional<String> filterColumn(int input, String column) {
        return Optional.empty();
    }

    Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed);
}
