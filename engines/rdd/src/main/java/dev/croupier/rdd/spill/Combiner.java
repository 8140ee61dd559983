package dev.croupier.rdd.spill;

import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * How the values of one key become one.
 *
 * @param create makes a combiner from the first value
 * @param add adds a further value to a combiner
 * @param merge merges two combiners
 */
public record Combiner<V, C>(Function<V, C> create, BiFunction<C, V, C> add, BinaryOperator<C> merge) {
    /** For input that has been combined before. */
    public Combiner<C, C> ofCombiners() {
        return new Combiner<>(combiner -> combiner, merge, merge);
    }
}
