package dev.croupier.sql.verbs;

import dev.croupier.crd.AggregateStep;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Functions;
import dev.croupier.sql.expression.Projection;
import dev.croupier.sql.expression.Scope;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code GROUP BY}. Each map task aggregates its own rows first if a {@link MapSideAggregate} can put the pieces together;
 * otherwise the rows themselves are shuffled.
 */
public record Aggregate(
        List<Expression> keys,
        Projection projection,
        Optional<MapSideAggregate> combiner,
        @Nullable Integer partitions) implements Verb {

    public static Aggregate check(AggregateStep step, StepChecker checker) {
        List<Expression> keys = checker.keys(step.by());
        List<Expression> computes = StepChecker.each(step.compute(), checker.parser()::item);
        List<Expression> items = Stream.concat(keys.stream(), computes.stream()).toList();
        StepChecker.atLeastOne(items, "by or compute");
        checker.refuseRelianceOnSort(
                computes.stream().anyMatch(Functions::reliesOnRowOrder),
                "Give the function an order of its own, as in first(x ORDER BY t).");
        Projection projection = new Projection(
                items,
                Scope.of(checker.input()),
                list -> checker.describe("SELECT " + list + checker.from() + groupBy(keys.size())));
        return new Aggregate(
                keys,
                projection,
                MapSideAggregate.of(keys, computes, projection, checker),
                StepChecker.partitions(step.partitions()));
    }

    /** Groups by the first items of the select list. */
    static String groupBy(int keys) {
        return " GROUP BY "
                + (keys == 0
                        ? "()"
                        : Sql.list(IntStream.rangeClosed(1, keys).boxed().toList(), String::valueOf));
    }

    @Override
    public Schema schema() {
        return projection.schema();
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Needs.of(input, projection.reads(Set.copyOf(schema().names())));
    }

    @Override
    public Optional<String> filterColumn(int input, String column) {
        return projection.copied(column).map(Scope.Origin::column);
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        Relation rows = inputs.get(0);
        Relation result;
        boolean canCombine = combiner.isPresent() && !planner.isGrouped(rows, keys, partitions);
        if (canCombine && !KeySampler.skipsCombining(planner, step, rows, keys)) {
            result = combiner.get().plan(planner, step, rows, partitions);
        } else {
            Relation grouped = planner.group(step, rows, needs(0, needed), keys, partitions);
            result = grouped.map(
                            step,
                            schema(),
                            from -> "SELECT " + projection.sql() + " FROM " + from + groupBy(keys.size()))
                    .placed(grouped.placement().through(column -> projection.copiesOf(new Scope.Origin(0, column))))
                    .noting(canCombine ? List.of(KeySampler.SKIPPED) : List.of());
        }
        return (keys.isEmpty() ? result.ofAtMost(1) : result)
                .unboundedIf(projection.unnests())
                .unrepeatableIf(projection.isVolatile()
                        || !combiner.map(MapSideAggregate::isExact).orElse(false));
    }
}
