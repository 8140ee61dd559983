package dev.croupier.planner.algebra;

import dev.croupier.files.read.Condition;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Which conjuncts may be tested earlier than the user put them. */
public final class Predicates {
    private static final Set<String> TESTS = Set.of(
            Operation.NOT,
            Operation.AND,
            Operation.OR,
            "OPERATOR_IS_NULL",
            "OPERATOR_IS_NOT_NULL",
            "~~",
            "!~~",
            "~~*",
            "!~~*",
            "contains",
            "starts_with",
            "ends_with",
            "prefix",
            "suffix");

    private static final Pattern BOUNDING = Pattern.compile("COMPARE_(EQUAL|IN|(LESS|GREATER)THAN(OREQUALTO)?)");
    private static final Pattern BOUNDED_TYPE =
            Pattern.compile("(TINY|SMALL|BIG)INT|INTEGER|DATE|TIMESTAMP( WITH TIME ZONE)?");

    private Predicates() {}

    /**
     * Whether it only compares attributes and constants. Another cast, or a division, could fail on a row that an
     * operator before it would have removed.
     */
    public static boolean onlyCompares(Expression condition) {
        if (widened(condition).isPresent()) {
            return true;
        }
        if (condition instanceof Operation test
                && (test.operator().startsWith("COMPARE_") || TESTS.contains(test.operator()))) {
            return test.arguments().stream().allMatch(Predicates::onlyCompares);
        }
        return condition.references().isEmpty() && !Functions.isVolatile(condition);
    }

    /** What a comparison of integers, dates or timestamps with constants says of its attribute, which has that name. */
    static Optional<Condition.Bounds> bounds(Expression condition, Function<Attribute, String> name) {
        if (!(condition instanceof Operation test)
                || !BOUNDING.matcher(test.operator()).matches()) {
            return Optional.empty();
        }
        DoubleSummaryStatistics values = test.arguments().stream()
                .skip(1)
                .mapToDouble(Constants::roughly)
                .summaryStatistics();
        return widened(test.arguments().get(0))
                .filter(attribute -> !Double.isNaN(values.getSum())
                        && BOUNDED_TYPE.matcher(attribute.type()).matches())
                .map(attribute -> new Condition.Bounds(
                        name.apply(attribute),
                        test.operator().contains("LESS") ? Double.NEGATIVE_INFINITY : values.getMin(),
                        test.operator().contains("GREATER") ? Double.POSITIVE_INFINITY : values.getMax()));
    }

    /** The condition as a comparison of an attribute, which has that name, with constants that bring no collation. */
    static Optional<Condition.Comparison> comparison(Expression condition, Function<Attribute, String> name) {
        if (!(condition instanceof Operation test)
                || !BOUNDING.matcher(test.operator()).matches()) {
            return Optional.empty();
        }
        List<Expression> others = test.arguments().subList(1, test.arguments().size());
        List<String> constants =
                others.stream().map(other -> other.sql(Attribute::name)).toList();
        Condition.Sense sense = test.operator().contains("LESS")
                ? Condition.Sense.AT_MOST
                : test.operator().contains("GREATER") ? Condition.Sense.AT_LEAST : Condition.Sense.AMONG;
        return widened(test.arguments().get(0))
                .filter(attribute ->
                        others.stream().allMatch(other -> other.references().isEmpty())
                                && constants.stream().noneMatch(constant -> constant.contains("COLLATE")))
                .map(attribute -> new Condition.Comparison(name.apply(attribute), sense, constants));
    }

    /** The attribute that a value is, perhaps in a wider type. */
    public static Optional<Attribute> widened(Expression value) {
        if (value instanceof Operation cast
                && cast.is(Operation.CAST)
                && cast.arguments().get(0) instanceof Attribute from) {
            String end = cast.text().get(1);
            return Optional.of(from)
                    .filter(unused -> SqlTypes.widens(from.type(), end.substring(" AS ".length(), end.length() - 1)));
        }
        return value instanceof Attribute attribute ? Optional.of(attribute) : Optional.empty();
    }
}
