package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Column;
import dev.croupier.failure.JobFailure;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Functions;
import dev.croupier.sql.expression.Scope;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One equality of a join, by whose hash both sides are partitioned.
 *
 * @param sides its operand over the left input, then over the right
 * @param type what both are cast to first: DuckDB hashes equal values of different types differently
 */
record JoinKey(List<Expression> sides, String type) {
    /** The key that a conjunct of {@code match} is, if it equates something of one side with something of the other. */
    static Optional<JoinKey> of(Expression conjunct, Scope scope, StepChecker checker) {
        if (!Set.of("COMPARE_EQUAL", "COMPARE_NOT_DISTINCT_FROM").contains(conjunct.type())
                || Functions.isVolatile(conjunct)
                || conjunct.contains(node -> node.is("COLLATE") || node.is("POSITIONAL_REFERENCE"))) {
            return Optional.empty();
        }
        Expression first = conjunct.part("left").get(0);
        Expression second = conjunct.part("right").get(0);
        return between(first, second, scope, checker).or(() -> between(second, first, scope, checker));
    }

    static Optional<JoinKey> between(Expression left, Expression right, Scope scope, StepChecker checker) {
        if (scope.reads(List.of(left)).isEmpty() || scope.reads(List.of(right)).isEmpty()) {
            return Optional.empty();
        }
        return typeOf(left, scope.sides().get(0), checker)
                .flatMap(leftType -> typeOf(right, scope.sides().get(1), checker)
                        .map(rightType -> new JoinKey(List.of(left, right), common(leftType, rightType, checker))));
    }

    /** TRY_CAST, so that only the join itself decides whether a value that cannot be cast is an error. */
    String hashed(int side) {
        return "TRY_CAST(" + sides.get(side).sql() + " AS " + type + ")";
    }

    private static Optional<String> typeOf(Expression operand, Scope.Side side, StepChecker checker) {
        return operand.column()
                .flatMap(side.schema()::find)
                .or(() -> checker.tryDescribe("SELECT " + operand.sql() + " FROM " + Join.empty(side))
                        .map(schema -> schema.columns().get(0)))
                .map(Column::type);
    }

    /** The type in which DuckDB compares the two. Text gives way to whatever it is compared with. */
    private static String common(String left, String right, StepChecker checker) {
        if (left.equals(right)) {
            return left;
        }
        if (isText(left) || isText(right)) {
            return !isText(left) ? left : !isText(right) ? right : "VARCHAR";
        }
        return checker.tryDescribe("SELECT coalesce(CAST(NULL AS " + left + "), CAST(NULL AS " + right + "))")
                .map(schema -> schema.columns().get(0).type())
                .orElseThrow(() -> JobFailure.invalidJob("a key of type " + left + " is matched with one of type "
                        + right + ". Cast one to the other."));
    }

    private static boolean isText(String type) {
        return type.equals("VARCHAR") || type.equals("JSON") || (type.startsWith("ENUM(") && type.endsWith(")"));
    }
}
