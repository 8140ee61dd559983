package dev.croupier.planner.algebra;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A column of an operator. Only one operator of a plan produces it, and it goes by its id alone.
 *
 * @param name for people
 * @param type as DuckDB spells it
 */
public record Attribute(int id, String name, String type) implements Expression {
    @Override
    public List<Expression> arguments() {
        return List.of();
    }

    @Override
    public boolean is(String operator) {
        return false;
    }

    @Override
    public Expression replace(Function<Attribute, ? extends Expression> replacement) {
        return replacement.apply(this);
    }

    @Override
    public String sql(Function<Attribute, String> names) {
        return names.apply(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Attribute that && id == that.id;
    }

    @Override
    public int hashCode() {
        return id;
    }
}
