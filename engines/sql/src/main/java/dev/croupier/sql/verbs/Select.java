package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Schema;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Projection;
import dev.croupier.sql.expression.Scope;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** {@code SELECT}, row by row. */
public record Select(Projection projection) implements Verb {
    public static Select check(List<String> texts, StepChecker checker) {
        List<Expression> items = StepChecker.atLeastOne(StepChecker.each(texts, checker.parser()::item), "select");
        return new Select(checker.rowWise(items, Scope.of(checker.input()), checker.from()));
    }

    @Override
    public Schema schema() {
        return projection.schema();
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Needs.of(input, projection.reads(needed));
    }

    @Override
    public Optional<String> filterColumn(int input, String column) {
        return projection.copied(column).map(Scope.Origin::column);
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        Relation input = inputs.get(0);
        return input.map(step, schema(), from -> "SELECT " + projection.sql() + " FROM " + from)
                .placed(input.placement().through(column -> projection.copiesOf(new Scope.Origin(0, column))))
                .unboundedIf(projection.unnests())
                .unrepeatableIf(projection.isVolatile());
    }
}
