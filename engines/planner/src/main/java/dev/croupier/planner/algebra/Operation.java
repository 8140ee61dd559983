package dev.croupier.planner.algebra;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * A constant, an operator or a scalar function, as SQL with a gap for each operand.
 *
 * @param operator the name of the function, or DuckDB's type of the node, such as {@code COMPARE_EQUAL}
 * @param text what stands before, between and after the operands
 */
public record Operation(String operator, List<String> text, List<Expression> arguments) implements Expression {
    public static final String CONSTANT = "VALUE_CONSTANT";
    public static final String CAST = "OPERATOR_CAST";
    public static final String AND = "CONJUNCTION_AND";
    public static final String OR = "CONJUNCTION_OR";
    public static final String NOT = "OPERATOR_NOT";
    public static final String EQUAL = "COMPARE_EQUAL";
    public static final String NOT_DISTINCT = "COMPARE_NOT_DISTINCT_FROM";
    public static final String AT_MOST = "COMPARE_LESSTHANOREQUALTO";

    /** Takes SQL of our own, with a {@code ?} for each operand. */
    public static Operation of(String operator, String sql, List<? extends Expression> arguments) {
        return new Operation(operator, List.of(sql.split("\\?", -1)), List.copyOf(arguments));
    }

    public static Operation of(String operator, String sql, Expression... arguments) {
        return of(operator, sql, List.of(arguments));
    }

    public static Operation call(String function, List<? extends Expression> arguments) {
        return of(
                function,
                function + "(" + String.join(", ", Collections.nCopies(arguments.size(), "?")) + ")",
                arguments);
    }

    public static Operation call(String function, Expression... arguments) {
        return call(function, List.of(arguments));
    }

    public static Operation constant(String sql) {
        return new Operation(CONSTANT, List.of(sql), List.of());
    }

    public static Operation cast(Expression value, String type) {
        return new Operation(CAST, List.of("CAST(", " AS " + type + ")"), List.of(value));
    }

    public static Operation notDistinct(Expression left, Expression right) {
        return of(NOT_DISTINCT, "(? IS NOT DISTINCT FROM ?)", left, right);
    }

    public static Operation atMost(Expression value, long bound) {
        return of(AT_MOST, "(? <= ?)", value, constant(Long.toString(bound)));
    }

    @Override
    public boolean is(String other) {
        return operator.equals(other);
    }

    @Override
    public Expression replace(Function<Attribute, ? extends Expression> replacement) {
        if (arguments.isEmpty()) {
            return this;
        }
        List<Expression> replaced = new ArrayList<>();
        arguments.forEach(argument -> replaced.add(argument.replace(replacement)));
        return new Operation(operator, text, replaced);
    }

    @Override
    public String sql(Function<Attribute, String> names) {
        StringBuilder sql = new StringBuilder(text.get(0));
        for (int i = 0; i < arguments.size(); i++) {
            Expression argument = arguments.get(i);
            String operand = argument.sql(names);
            boolean closed = argument.arguments().isEmpty() || operand.endsWith(")");
            sql.append(closed ? operand : "(" + operand + ")").append(text.get(i + 1));
        }
        return sql.toString();
    }
}
