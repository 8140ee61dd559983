package dev.croupier.planner.cost;

import dev.croupier.files.read.ColumnStatistics;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Constants;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.Predicates;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The share of rows that meet a condition, if values are spread evenly and columns are independent. */
final class Selectivity {
    private static final double OF_AN_EQUALITY = 0.1;
    private static final double OF_ANYTHING_ELSE = 0.3;

    private Selectivity() {}

    /** Each comparison narrows the range of its attribute, so that the two ends of a range count as one. */
    static Estimate filter(Estimate input, List<Expression> conjuncts) {
        Estimate result = input;
        for (Expression conjunct : conjuncts) {
            Optional<Estimate> narrowed = narrow(result, conjunct);
            result = narrowed.isPresent() ? narrowed.get() : result.withRows(result.rows() * of(conjunct, result));
        }
        return result;
    }

    private static Optional<Estimate> narrow(Estimate input, Expression test) {
        if (!(test instanceof Operation comparison) || comparison.arguments().size() != 2) {
            return Optional.empty();
        }
        Optional<Attribute> attribute =
                Predicates.widened(comparison.arguments().get(0));
        double bound = Constants.roughly(comparison.arguments().get(1));
        boolean below = comparison.operator().startsWith("COMPARE_LESSTHAN");
        if (attribute.isEmpty() || !(below || comparison.operator().startsWith("COMPARE_GREATERTHAN"))) {
            return Optional.empty();
        }
        ColumnStatistics known = input.of(attribute.get());
        double least = below ? known.least() : Math.max(known.least(), bound);
        double greatest = below ? Math.min(known.greatest(), bound) : known.greatest();
        double step = attribute.get().type().startsWith("DECIMAL") ? Double.MIN_NORMAL : 1;
        double share = Math.max(step, greatest - least + step) / (known.greatest() - known.least() + step);
        if (!(share <= 1)) {
            return Optional.empty();
        }
        ColumnStatistics narrower =
                new ColumnStatistics(known.width(), Math.max(1, known.distinct() * share), least, greatest);
        return Optional.of(input.with(Map.of(attribute.get(), narrower)).withRows(input.rows() * share));
    }

    private static double of(Expression test, Estimate input) {
        if (!(test instanceof Operation operation)) {
            return 0.5;
        }
        List<Expression> operands = operation.arguments();
        return switch (operation.operator()) {
            case Operation.AND -> filter(input, test.conjuncts()).rows() / input.rows();
            case Operation.OR ->
                Math.min(
                        1,
                        operands.stream()
                                        .mapToDouble(each ->
                                                filter(input, List.of(each)).rows())
                                        .sum()
                                / input.rows());
            case Operation.NOT -> Math.max(OF_AN_EQUALITY, 1 - of(operands.get(0), input));
            case Operation.EQUAL, Operation.NOT_DISTINCT -> ofOneValue(operands.get(0), input);
            case "COMPARE_IN" -> Math.min(1, (operands.size() - 1) * ofOneValue(operands.get(0), input));
            case "OPERATOR_IS_NULL", "~~", "contains", "prefix", "suffix" -> OF_AN_EQUALITY;
            case "OPERATOR_IS_NOT_NULL", "COMPARE_NOTEQUAL", "COMPARE_DISTINCT_FROM", "COMPARE_NOT_IN", "!~~" ->
                1 - OF_AN_EQUALITY;
            default -> OF_ANYTHING_ELSE;
        };
    }

    private static double ofOneValue(Expression value, Estimate input) {
        double distinct = input.of(value).distinct();
        return Double.isNaN(distinct) ? OF_AN_EQUALITY : 1 / Math.max(1, distinct);
    }
}
