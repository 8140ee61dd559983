package dev.croupier.planner.algebra;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** A value for each row. Two that are written alike are equal. */
public sealed interface Expression permits Attribute, Operation {
    /** The operands, in the order in which they are printed. */
    List<Expression> arguments();

    /** Whether this is an {@link Operation} with that operator. */
    boolean is(String operator);

    /** A copy with each attribute replaced. */
    Expression replace(Function<Attribute, ? extends Expression> replacement);

    /** SQL that is safe as an operand, given the SQL of each attribute. */
    String sql(Function<Attribute, String> names);

    default boolean contains(Predicate<Expression> test) {
        if (test.test(this)) {
            return true;
        }
        for (Expression argument : arguments()) {
            if (argument.contains(test)) {
                return true;
            }
        }
        return false;
    }

    default Set<Attribute> references() {
        return references(List.of(this));
    }

    static Set<Attribute> references(Collection<? extends Expression> expressions) {
        Set<Attribute> found = new LinkedHashSet<>();
        Deque<Expression> left = new ArrayDeque<>(expressions);
        while (!left.isEmpty()) {
            Expression next = left.remove();
            if (next instanceof Attribute attribute) {
                found.add(attribute);
            }
            left.addAll(next.arguments());
        }
        return found;
    }

    /** The operands of its outermost ANDs. */
    default List<Expression> conjuncts() {
        if (!is(Operation.AND)) {
            return List.of(this);
        }
        List<Expression> conjuncts = new ArrayList<>();
        arguments().forEach(argument -> conjuncts.addAll(argument.conjuncts()));
        return conjuncts;
    }
}
