package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Schema;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Functions;
import dev.croupier.sql.expression.Scope;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code WHERE}, as the operands of its outermost ANDs. */
public record Filter(Schema schema, List<Expression> conjuncts) implements Verb {
    public static Filter check(String text, StepChecker checker) {
        Expression condition = checker.parser().condition(StepChecker.required(text, "the condition"));
        checker.rowWise(List.of(condition), Scope.of(checker.input()), checker.from());
        Filter filter = new Filter(checker.input(), condition.conjuncts());
        checker.describe(filter.query(StepChecker.empty(checker.input())));
        return filter;
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Needs.plus(needed, schema, conjuncts);
    }

    @Override
    public Optional<String> filterColumn(int input, String column) {
        return Optional.of(column);
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        return inputs.get(0)
                .map(step, schema, this::query)
                .unrepeatableIf(conjuncts.stream().anyMatch(Functions::isVolatile));
    }

    private String query(String from) {
        return "SELECT * FROM " + from + " WHERE "
                + conjuncts.stream().map(conjunct -> "(" + conjunct.sql() + ")").collect(Collectors.joining(" AND "));
    }
}
