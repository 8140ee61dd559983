package dev.croupier.benchmarks;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a peer wrote, or a checksum of it, as rows in order. */
record Answer(List<List<@Nullable Object>> rows) {
    private static final double RELATIVE_TOLERANCE = 1e-9;

    /** The first difference, in words. Numbers are compared by value whatever their types, exactly unless one is a double. */
    Optional<String> differenceFrom(Answer other) {
        if (rows.size() != other.rows.size()) {
            return Optional.of(rows.size() + " rows against " + other.rows.size());
        }
        return IntStream.range(0, rows.size())
                .filter(row -> !agree(rows.get(row), other.rows.get(row)))
                .mapToObj(row -> "row " + (row + 1) + " is " + rows.get(row) + " against " + other.rows.get(row))
                .findFirst();
    }

    private static boolean agree(List<@Nullable Object> left, List<@Nullable Object> right) {
        return left.size() == right.size()
                && IntStream.range(0, left.size()).allMatch(column -> same(left.get(column), right.get(column)));
    }

    private static boolean same(@Nullable Object left, @Nullable Object right) {
        if (!(left instanceof Number one && right instanceof Number other)) {
            return Objects.equals(left, right);
        }
        if (one instanceof Double || other instanceof Double) {
            double tolerance = RELATIVE_TOLERANCE * Math.abs(one.doubleValue()) + rounding(one) + rounding(other);
            return Math.abs(one.doubleValue() - other.doubleValue()) <= tolerance;
        }
        return new BigDecimal(one.toString()).compareTo(new BigDecimal(other.toString())) == 0;
    }

    /** Spark gives an average or a quotient of decimals as a rounded decimal, where the others give a double. */
    private static double rounding(Number number) {
        return number instanceof BigDecimal decimal ? decimal.ulp().doubleValue() / 2 : 0;
    }
}
