package dev.croupier.planner.cost;

import static java.util.Objects.requireNonNull;

import dev.croupier.files.read.ColumnStatistics;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.OrderedMaps;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/** How many rows an operator gives, and what is known of their attributes. */
public record Estimate(double rows, Map<Attribute, ColumnStatistics> columns) {
    /** Beyond this a product of estimates says nothing, and would soon be infinite. */
    private static final double MOST_ROWS = 1e18;

    public Estimate {
        rows = Math.max(1, Math.min(rows, MOST_ROWS));
    }

    /** What is known of a value, which for a cast is what is known of its operand. */
    public ColumnStatistics of(Expression value) {
        if (value.is(Operation.CAST)) {
            return of(value.arguments().get(0));
        }
        if (value instanceof Attribute attribute) {
            return columns.getOrDefault(attribute, ColumnStatistics.unknown(attribute.type()));
        }
        return ColumnStatistics.unknown("VARCHAR");
    }

    /** How many different values there are, or NaN. */
    public double distinct(Expression value) {
        return Math.min(rows, of(value).distinct());
    }

    /** What these attributes of all rows take once decoded. */
    public long bytes(Collection<Attribute> attributes) {
        double width = 0;
        for (Attribute attribute : attributes) {
            width += of(attribute).width();
        }
        return (long) Math.min(MOST_ROWS, rows * Math.max(1, width));
    }

    /** The same columns in so many rows. Values that fewer rows have lost do not come back with more. */
    public Estimate withRows(double other) {
        if (other <= rows) {
            return new Estimate(other, columns);
        }
        Map<Attribute, ColumnStatistics> capped = new HashMap<>(columns);
        capped.replaceAll((attribute, known) -> known.withDistinct(distinct(attribute)));
        return new Estimate(other, capped);
    }

    Estimate with(Map<Attribute, ColumnStatistics> more) {
        Map<Attribute, ColumnStatistics> all = new HashMap<>(columns);
        all.putAll(more);
        return new Estimate(rows, all);
    }

    /** For a node that has attributes of its own, each of which stands for one of these. */
    public Estimate as(Map<Attribute, ? extends Expression> attributes) {
        return new Estimate(rows, OrderedMaps.of(attributes.keySet(), own -> of(requireNonNull(attributes.get(own)))));
    }
}
