package dev.croupier.planner.bind;

import dev.croupier.duckdb.Nesting;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Operation;
import java.util.List;
import java.util.Set;

/** Holds JSON to the {@link Nesting} limit where DuckDB would walk it with none. Elsewhere depth costs nothing. */
final class DeepValues {
    /** The first overflows the stack. The second indents, and so makes gigabytes of a line of brackets. */
    private static final Set<String> OF_JSON = Set.of("json_contains", "json_pretty");

    private static final String GAP = "\0";
    private static final List<String> CHECK = List.of(Nesting.checked(GAP).split(GAP, -1));

    private DeepValues() {}

    /** The operation, with a check on its operands if it needs one. */
    static Operation guard(Operation operation) {
        boolean ofJson = OF_JSON.contains(operation.operator());
        if (!ofJson && !(operation.is(Operation.CAST) && operation.text().get(1).contains("VARIANT"))) {
            return operation;
        }
        return new Operation(
                operation.operator(),
                operation.text(),
                operation.arguments().stream()
                        .map(operand -> checked(ofJson ? Operation.cast(operand, "JSON") : operand))
                        .toList());
    }

    private static Expression checked(Expression operand) {
        return new Operation("checked", CHECK, List.of(operand));
    }
}
