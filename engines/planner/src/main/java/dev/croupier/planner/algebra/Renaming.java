package dev.croupier.planner.algebra;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Puts other attributes in the place of some. */
public record Renaming(UnaryOperator<Attribute> names) {
    public static final Renaming NONE = new Renaming(UnaryOperator.identity());

    public Attribute attribute(Attribute attribute) {
        return names.apply(attribute);
    }

    public Expression expression(Expression expression) {
        return expression.replace(names);
    }

    List<Attribute> attributes(List<Attribute> attributes) {
        return each(attributes, names);
    }

    List<Expression> expressions(List<Expression> expressions) {
        return each(expressions, this::expression);
    }

    List<Ordering> orderings(List<Ordering> orderings) {
        return each(orderings, ordering -> ordering.withKey(expression(ordering.key())));
    }

    FunctionCall call(FunctionCall call) {
        return new FunctionCall(
                call.name(),
                call.mode(),
                expressions(call.arguments()),
                orderings(call.orderings()),
                call.filter().map(this::expression));
    }

    <V> Map<Attribute, V> assignments(Map<Attribute, V> assignments, UnaryOperator<V> value) {
        if (isNone()) {
            return assignments;
        }
        Map<Attribute, V> renamed = new LinkedHashMap<>();
        assignments.forEach((attribute, old) -> renamed.put(attribute(attribute), value.apply(old)));
        return renamed;
    }

    <T> List<T> each(List<T> items, UnaryOperator<T> rename) {
        return isNone() ? items : items.stream().map(rename).toList();
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isNone() {
        return this == NONE;
    }
}
