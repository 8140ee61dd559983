package dev.croupier.planner.exchange;

import static java.util.Objects.requireNonNull;

import dev.croupier.duckdb.Sql;
import dev.croupier.planner.algebra.AggregateNode;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.FunctionCall;
import dev.croupier.planner.algebra.Functions;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanBuilder;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.SqlTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Splits an aggregate into what a map task computes and how a reducer merges that. Only functions listed here are split,
 * and never with DISTINCT or ORDER BY.
 */
final class PartialAggregates {
    /** The operators before and after the shuffle, in order. Their inputs are still to be set. */
    record Halves(AggregateNode partial, ProjectNode carry, AggregateNode merge, ProjectNode finish) {}

    /** The answers of pieces add up. */
    private static final Set<String> ADDITIVE = Set.of("count", "count_star", "count_if", "countif", "sum");

    /** The function of the pieces' answers is the answer. */
    private static final Set<String> SELF_MERGING =
            Set.of("min", "max", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor", "any_value");

    private static final String MOMENTS = "STRUCT(\"count\" UBIGINT, mean DOUBLE, dsquared DOUBLE)";
    private static final String CO_MOMENT = "STRUCT(\"count\" UBIGINT, meanx DOUBLE, meany DOUBLE, co_moment DOUBLE)";

    /** The struct that the state of each is, when it is given doubles. */
    private static final Map<String, String> STATES = Map.ofEntries(
            Map.entry("avg", average("DOUBLE")),
            Map.entry("mean", average("DOUBLE")),
            Map.entry("stddev", MOMENTS),
            Map.entry("stddev_pop", MOMENTS),
            Map.entry("stddev_samp", MOMENTS),
            Map.entry("variance", MOMENTS),
            Map.entry("var_pop", MOMENTS),
            Map.entry("var_samp", MOMENTS),
            Map.entry("covar_pop", CO_MOMENT),
            Map.entry("covar_samp", CO_MOMENT),
            Map.entry("corr", "STRUCT(cov_pop %s, dev_pop_x %2$s, dev_pop_y %2$s)".formatted(CO_MOMENT, MOMENTS)));

    /** The function by which each picks its row. */
    private static final Map<String, String> PICKING = Map.of(
            "arg_max", "max", "argmax", "max", "max_by", "max", "arg_min", "min", "argmin", "min", "min_by", "min");

    /** GROUPING gives a bit for each. */
    private static final int MOST_KEYS_OF_SETS = 63;

    private final PlanBuilder builder;
    private final Map<Attribute, FunctionCall> partials = new LinkedHashMap<>();
    private final Map<Attribute, Expression> carried = new LinkedHashMap<>();
    private final List<Attribute> keys;
    private final Map<Attribute, FunctionCall> merges = new LinkedHashMap<>();
    private final Map<Attribute, Expression> results = new LinkedHashMap<>();

    private PartialAggregates(PlanBuilder builder, List<Attribute> keys) {
        this.builder = builder;
        this.keys = new ArrayList<>(keys);
    }

    static Optional<Halves> split(AggregateNode node, PlanBuilder builder) {
        List<List<Attribute>> sets = node.groupingSets();
        boolean setsDiffer = sets.stream().map(Set::copyOf).distinct().count() == sets.size();
        if (!setsDiffer || (sets.size() > 1 && node.keys().size() > MOST_KEYS_OF_SETS)) {
            return Optional.empty();
        }
        PartialAggregates halves = new PartialAggregates(builder, node.keys());
        if (sets.size() > 1) {
            halves.keys.add(halves.partial(grouping(node.keys()), "BIGINT"));
        }
        for (Map.Entry<Attribute, FunctionCall> aggregate : node.aggregates().entrySet()) {
            if (!halves.add(aggregate.getKey(), aggregate.getValue())) {
                return Optional.empty();
            }
        }
        Origin origin = node.origin();
        return Optional.of(new Halves(
                new AggregateNode(origin, node.input(), sets, halves.partials, AggregateNode.Phase.PARTIAL),
                new ProjectNode(origin, node, halves.carried),
                new AggregateNode(origin, node, List.of(halves.keys), halves.merges, AggregateNode.Phase.FINAL),
                new ProjectNode(origin, node, halves.results)));
    }

    static FunctionCall grouping(List<Attribute> keys) {
        return FunctionCall.of(FunctionCall.GROUPING, keys.toArray(Expression[]::new));
    }

    /** Says whether the call can be split. */
    private boolean add(Attribute result, FunctionCall call) {
        String function = call.name();
        List<Expression> arguments = call.arguments();
        if (call.mode() != FunctionCall.Mode.ALL || !call.orderings().isEmpty()) {
            return false;
        } else if (function.equals(FunctionCall.GROUPING)) {
            partials.put(result, call);
            keys.add(result);
        } else if (ADDITIVE.contains(function)) {
            addUp(result, call);
        } else if (SELF_MERGING.contains(function) && arguments.size() == 1) {
            merges.put(result, FunctionCall.of(function, partial(call, result.type())));
        } else if (PICKING.containsKey(function)
                && arguments.size() == 2
                && typeOf(arguments.get(1)).isPresent()
                && call.expressions().stream().noneMatch(Functions::isVolatile)) {
            // These functions pass over a row whose value is NULL, so the key that goes with it must too.
            FunctionCall key = new FunctionCall(
                            PICKING.get(function), call.mode(), arguments.subList(1, 2), List.of(), call.filter())
                    .where(Operation.of("OPERATOR_IS_NOT_NULL", "(? IS NOT NULL)", arguments.get(0)));
            merges.put(
                    result,
                    FunctionCall.of(
                            function,
                            partial(call, result.type()),
                            partial(key, typeOf(arguments.get(1)).orElseThrow())));
        } else {
            return STATES.containsKey(function) && result.type().equals("DOUBLE") && mergeStates(result, call);
        }
        return true;
    }

    private void addUp(Attribute result, FunctionCall call) {
        Attribute piece = partial(call, result.type());
        Attribute sum = builder.attribute(result.name(), piece.type().equals("BIGINT") ? "HUGEINT" : piece.type());
        merges.put(sum, FunctionCall.of("sum", piece));
        results.put(result, Operation.cast(sum, result.type()));
    }

    private boolean mergeStates(Attribute result, FunctionCall call) {
        boolean average = call.name().equals("avg") || call.name().equals("mean");
        String given = average ? typeOf(call.arguments().get(0)).orElse("") : "DOUBLE";
        if (!SqlTypes.isNarrowInteger(given) && !SqlTypes.isDecimal(given) && !SqlTypes.isFloating(given)) {
            return false;
        }
        String type = SqlTypes.isFloating(given) ? "DOUBLE" : SqlTypes.isDecimal(given) ? given : "BIGINT";
        List<Expression> arguments = call.arguments().stream()
                .<Expression>map(each -> Operation.cast(each, type))
                .toList();
        Attribute exported = partial(call.with(FunctionCall.Mode.EXPORT_STATE, arguments), SqlTypes.AGGREGATE_STATE);
        Attribute state =
                carry(exported, type.equals("DOUBLE") ? requireNonNull(STATES.get(call.name())) : average("HUGEINT"));
        Attribute merged = builder.attribute(result.name(), SqlTypes.AGGREGATE_STATE);
        merges.put(
                merged,
                FunctionCall.of(
                        "combine_aggr",
                        Operation.call(
                                "to_aggregate_state",
                                state,
                                Operation.constant(Sql.literal(call.name())),
                                Operation.constant("[" + Sql.list(arguments, argument -> Sql.literal(type)) + "]"))));
        results.put(result, Operation.call("finalize", merged));
        return true;
    }

    private static String average(String sumType) {
        return "STRUCT(\"count\" UBIGINT, \"value\" " + sumType + ")";
    }

    private static Optional<String> typeOf(Expression value) {
        return value instanceof Attribute attribute ? Optional.of(attribute.type()) : Optional.empty();
    }

    private Attribute partial(FunctionCall call, String type) {
        Attribute piece = builder.attribute(call.name(), type);
        partials.put(piece, call);
        return piece;
    }

    private Attribute carry(Attribute piece, String type) {
        Attribute cast = builder.attribute(piece.name(), type);
        carried.put(cast, Operation.cast(piece, type));
        return cast;
    }
}
