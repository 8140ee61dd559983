package dev.croupier.sql.expression;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Which conjuncts of a filter may be tested earlier than the user put them. */
public final class Predicates {
    private static final Set<String> TESTS =
            Set.of("OPERATOR_NOT", "OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL", "CONJUNCTION_AND", "CONJUNCTION_OR");
    private static final Set<String> TEXT_TESTS =
            Set.of("~~", "!~~", "~~*", "!~~*", "contains", "starts_with", "ends_with", "prefix", "suffix");

    private Predicates() {}

    /** The columns of a condition that depends on nothing but columns of {@code schema}, each by its bare name. */
    public static Optional<Set<String>> plainColumns(Expression condition, Schema schema) {
        if (Functions.isVolatile(condition)) {
            return Optional.empty();
        }
        Set<String> columns = new TreeSet<>();
        for (Expression node : condition.nodes()) {
            if (node.is("LAMBDA") || node.is("STAR") || node.is("POSITIONAL_REFERENCE")) {
                return Optional.empty();
            }
            if (!node.reference().isEmpty()) {
                Optional<Column> column = node.column().flatMap(schema::find);
                if (column.isEmpty()) {
                    return Optional.empty();
                }
                columns.add(column.get().name());
            }
        }
        return Optional.of(columns);
    }

    /**
     * Whether it only compares columns and constants. A cast or a division could fail on a row that a step before the
     * filter would have removed.
     */
    public static boolean onlyCompares(Expression condition) {
        if (condition.is("COLUMN_REF")
                || !condition.contains(node -> !node.reference().isEmpty())) {
            return true;
        }
        boolean test = condition.type().startsWith("COMPARE_")
                || TESTS.contains(condition.type())
                || TEXT_TESTS.contains(condition.function());
        return test && condition.children().stream().allMatch(Predicates::onlyCompares);
    }
}
