package dev.croupier.sql.verbs;

import dev.croupier.crd.JoinStep;
import dev.croupier.crd.JoinType;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.JobFailure;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.ExpressionParser;
import dev.croupier.sql.expression.Projection;
import dev.croupier.sql.expression.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Checks a join step, and finds the equalities by which it can be partitioned. */
public final class JoinChecker {
    private final JoinStep step;
    private final JoinType type;
    private final List<Scope.Side> sides;
    private final StepChecker checker;
    private final List<JoinKey> keys = new ArrayList<>();
    private final List<Expression> tested = new ArrayList<>();

    private JoinChecker(JoinStep step, List<Scope.Side> sides, StepChecker checker) {
        this.step = step;
        this.type = Objects.requireNonNullElse(step.type(), JoinType.INNER);
        this.sides = sides;
        this.checker = checker;
    }

    /** Takes the step's input and the one in {@code with}, each under the name that the step's SQL uses. */
    public static Join check(JoinStep step, List<Scope.Side> sides, StepChecker checker) {
        if (Sql.fold(sides.get(0).alias()).equals(Sql.fold(sides.get(1).alias()))) {
            throw JobFailure.invalidJob(
                    "both sides go by the name " + sides.get(0).alias() + ". Give the second another with `as`.");
        }
        return new JoinChecker(step, sides, checker).check();
    }

    private Join check() {
        Scope both = new Scope(sides, Map.of());
        ExpressionParser parser = checker.parser().over(both::hasColumn);
        List<String> using = StepChecker.each(step.using(), this::usingColumn);
        String condition = condition(using, both, parser);

        List<Expression> items = step.select() == null
                ? List.of(parser.own("*"))
                : StepChecker.atLeastOne(StepChecker.each(step.select(), parser::item), "select");
        Projection projection = checker.rowWise(items, selectScope(using), from(condition));
        if (type != JoinType.CROSS && keys.isEmpty()) {
            throw JobFailure.invalidJob(
                    "match has no equality between the two sides, joined to the rest by AND, so"
                            + " there is no key to bring rows together by. If one side is small, use type: cross and a filter.");
        }
        keys.forEach(key -> StepChecker.checkHashable(key.sides().get(0), key.type()));
        return new Join(type, both, condition, keys, tested, projection, StepChecker.partitions(step.partitions()));
    }

    private String condition(List<String> using, Scope both, ExpressionParser parser) {
        String match = step.match();
        int given = (using.isEmpty() ? 0 : 1) + (match == null ? 0 : 1);
        if (type == JoinType.CROSS) {
            if (given > 0) {
                throw JobFailure.invalidJob("a cross join takes neither using nor match.");
            }
            return "";
        }
        if (given != 1) {
            throw JobFailure.invalidJob("a join takes exactly one of using and match.");
        }
        if (match == null) {
            for (String name : using) {
                Expression column = parser.column(name);
                tested.add(column);
                JoinKey.between(column, column, both, checker).ifPresent(keys::add);
            }
            return " USING (" + Sql.list(using, Sql::identifier) + ")";
        }
        Expression expression = parser.value(StepChecker.required(match, "match"));
        String condition = " ON (" + expression.sql() + ")";
        bindMatch(condition);
        tested.add(expression);
        expression
                .conjuncts()
                .forEach(conjunct -> JoinKey.of(conjunct, both, checker).ifPresent(keys::add));
        return condition;
    }

    private void bindMatch(String condition) {
        try {
            checker.describe("SELECT 1" + from(condition));
        } catch (SqlFailure failure) {
            if (!sides.get(0).alias().equals(Scope.UNNAMED)) {
                throw failure;
            }
            throw JobFailure.invalidJob(failure.getMessage()
                    + "\nThe step that feeds this join has no name. To refer to its side, give that step one.");
        }
    }

    /** A name as it is, or as SQL quotes it. */
    private String usingColumn(String text) {
        String name = sides.get(0).schema().find(text).isPresent()
                ? text
                : checker.parser().value(text).column().orElse(text);
        for (Scope.Side side : sides) {
            if (side.schema().find(name).isEmpty()) {
                throw JobFailure.invalidJob("using names " + Sql.identifier(name) + ", but "
                        + (side.alias().equals(Scope.UNNAMED) ? "the input" : side.alias()) + " has only "
                        + String.join(", ", side.schema().names()) + ". For keys of different names use match.");
            }
        }
        return name;
    }

    private Scope selectScope(List<String> using) {
        if (type == JoinType.SEMI || type == JoinType.ANTI) {
            return new Scope(sides.subList(0, 1), Map.of());
        }
        Map<String, Integer> usingKeys = new HashMap<>();
        if (type != JoinType.FULL) {
            using.forEach(name -> usingKeys.put(Sql.fold(name), type == JoinType.RIGHT ? 1 : 0));
        }
        return new Scope(sides, usingKeys);
    }

    private String from(String condition) {
        return " FROM " + Join.empty(sides.get(0)) + " " + type.name() + " JOIN " + Join.empty(sides.get(1))
                + condition;
    }
}
