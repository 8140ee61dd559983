package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Functions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Splits calls of aggregate functions into what a map task computes and how a reducer merges that. Only functions
 * listed here are split, and never with DISTINCT or ORDER BY.
 */
final class PartialAggregates {
    /** The answers of pieces add up. */
    private static final Set<String> ADDITIVE = Set.of("count", "count_star", "count_if", "countif", "sum");

    /** The function of the pieces' answers is the answer. */
    private static final Set<String> SELF_MERGING =
            Set.of("min", "max", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor", "any_value");

    /** Take doubles, and have a state of doubles and counts, which Parquet carries unchanged. */
    private static final Set<String> STATISTICAL = Set.of(
            "avg",
            "mean",
            "stddev",
            "stddev_pop",
            "stddev_samp",
            "variance",
            "var_pop",
            "var_samp",
            "covar_pop",
            "covar_samp",
            "corr");

    /** The function by which each picks its row. */
    private static final Map<String, String> PICKING = Map.of(
            "arg_max", "max", "argmax", "max", "max_by", "max", "arg_min", "min", "argmin", "min", "min_by", "min");

    private static final Pattern NARROW_INTEGER = Pattern.compile("U?(TINYINT|SMALLINT|INTEGER)|BIGINT");
    private static final Pattern FLOATING = Pattern.compile("FLOAT|DOUBLE");

    /** Parquet has no HUGEINT. This holds the sum of 10^19 values of 64 bits, and is cheap to cast to. */
    private static final String WIDE_SUM = "DECIMAL(38,0)";

    private final StepChecker checker;
    private final Map<String, String> partials = new LinkedHashMap<>();
    private final Map<String, String> merges = new LinkedHashMap<>();
    private boolean exact = true;

    PartialAggregates(StepChecker checker) {
        this.checker = checker;
    }

    /** If {@code call} can be split, the column among {@link #mergedItems} that holds its value. */
    Optional<Expression> split(Expression call) {
        if (!Functions.isPlainCall(call) || Functions.isVolatile(call)) {
            return Optional.empty();
        }
        try {
            return merge(call).map(merge -> checker.parser().column(name(merges, "value_", merge)));
        } catch (SqlFailure usesAnAlias) {
            return Optional.empty();
        }
    }

    List<String> partialItems() {
        return items(partials);
    }

    List<String> mergedItems() {
        return items(merges);
    }

    boolean isExact() {
        return exact;
    }

    private Optional<String> merge(Expression call) {
        String function = call.function();
        List<Expression> arguments = call.part("arguments");
        if (ADDITIVE.contains(function)) {
            return Optional.of(add(call, arguments));
        }
        if (SELF_MERGING.contains(function) && arguments.size() == 1) {
            exact &= !function.equals("any_value");
            return Optional.of(function + "(" + partial(call.sql()) + ")");
        }
        if (PICKING.containsKey(function) && arguments.size() == 2) {
            exact = false;
            // These functions pass over a row whose value is NULL, so the key that goes with it must too.
            String key = PICKING.get(function) + "(" + arguments.get(1).sql() + ")"
                    + filter(call, "(" + arguments.get(0).sql() + ") IS NOT NULL");
            return Optional.of(function + "(" + partial(call.sql()) + ", " + partial(key) + ")");
        }
        return STATISTICAL.contains(function) ? mergeStates(call, arguments) : Optional.empty();
    }

    private String add(Expression call, List<Expression> arguments) {
        String type = checker.typeOf(call);
        exact &= !FLOATING.matcher(type).matches();
        boolean fitsWideSum = type.equals("HUGEINT")
                && NARROW_INTEGER.matcher(checker.typeOf(arguments.get(0))).matches();
        String piece = fitsWideSum ? "CAST(" + call.sql() + " AS " + WIDE_SUM + ")" : call.sql();
        return "CAST(sum(" + partial(piece) + ") AS " + type + ")";
    }

    private Optional<String> mergeStates(Expression call, List<Expression> arguments) {
        List<String> types = arguments.stream().map(checker::typeOf).toList();
        if (!types.stream().allMatch(PartialAggregates::isOrdinaryNumber)) {
            return Optional.empty();
        }
        String function = call.function();
        boolean exactAverage = (function.equals("avg") || function.equals("mean"))
                && !FLOATING.matcher(types.get(0)).matches();
        String type = !exactAverage ? "DOUBLE" : types.get(0).startsWith("DECIMAL") ? types.get(0) : "BIGINT";
        String state = function + "(" + Sql.list(arguments, argument -> "CAST(" + argument.sql() + " AS " + type + ")")
                + ")" + filter(call, "true") + " EXPORT_STATE";
        String carried = exactAverage ? asAverage(partial(asAverage(state, WIDE_SUM)), "HUGEINT") : partial(state);
        exact &= exactAverage;
        return Optional.of("finalize(combine_aggr(to_aggregate_state(" + carried + ", " + Sql.literal(function) + ", ["
                + Sql.list(arguments, argument -> Sql.literal(type)) + "])))");
    }

    private static boolean isOrdinaryNumber(String type) {
        return NARROW_INTEGER.matcher(type).matches()
                || FLOATING.matcher(type).matches()
                || type.matches("DECIMAL\\S+\\)");
    }

    private static String asAverage(String state, String sumType) {
        return "CAST(" + state + " AS STRUCT(\"count\" UBIGINT, \"value\" " + sumType + "))";
    }

    private static String filter(Expression call, String also) {
        return " FILTER (WHERE " + also
                + call.part("filter").stream()
                        .map(filter -> " AND (" + filter.sql() + ")")
                        .collect(Collectors.joining())
                + ")";
    }

    private String partial(String sql) {
        return name(partials, "partial_", sql);
    }

    private static String name(Map<String, String> names, String kind, String sql) {
        return names.computeIfAbsent(sql, unused -> Schema.RESERVED_PREFIX + kind + names.size());
    }

    private static List<String> items(Map<String, String> names) {
        return names.entrySet().stream()
                .map(entry -> entry.getKey() + " AS " + entry.getValue())
                .toList();
    }
}
