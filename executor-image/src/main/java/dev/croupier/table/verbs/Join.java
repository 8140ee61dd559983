package dev.croupier.table.verbs;

import dev.croupier.crd.JoinType;
import dev.croupier.table.expression.Expression;
import dev.croupier.table.expression.Functions;
import dev.croupier.table.expression.Projection;
import dev.croupier.table.expression.Scope;
import dev.croupier.table.plan.Placement;
import dev.croupier.table.plan.Planner;
import dev.croupier.table.plan.Relation;
import dev.croupier.table.plan.StepLabel;
import dev.croupier.table.sql.Schema;
import dev.croupier.table.sql.Sql;
import dev.croupier.table.task.Partitioner;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join of partitions that hold the same keys, or for a cross join of each partition with all of the smaller side.
 *
 * @param condition the ON or USING clause
 * @param tested the expressions that the condition reads
 */
public record Join(
        JoinType type,
        Scope scope,
        String condition,
        List<JoinKey> keys,
        List<Expression> tested,
        Projection projection,
        @Nullable Integer partitions)
        implements Verb {

    static String empty(Scope.Side side) {
        return StepChecker.empty(side.schema()) + " AS " + Sql.identifier(side.alias());
    }

    @Override
    public Schema schema() {
        return projection.schema();
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        Set<Scope.Origin> origins = new HashSet<>(projection.reads(needed));
        origins.addAll(scope.reads(tested));
        return Needs.of(input, origins);
    }

    @Override
    public Optional<String> filterColumn(int input, String column) {
        return projection
                .copied(column)
                .filter(origin -> !isPadded(origin.input()))
                .flatMap(origin -> origin.input() == input ? Optional.of(origin.column()) : equalKey(origin, input));
    }

    /** The other side's column that must equal this one: rows that fail a filter on it can match nothing that is kept. */
    private Optional<String> equalKey(Scope.Origin origin, int other) {
        return keys.stream()
                .filter(key -> column(key, origin.input()).equals(Optional.of(origin.column())))
                .flatMap(key -> column(key, other).stream())
                .filter(name -> scope.type(new Scope.Origin(other, name)).equals(scope.type(origin)))
                .findFirst();
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        Relation joined =
                type == JoinType.CROSS ? cross(planner, step, inputs, needed) : byKeys(planner, step, inputs, needed);
        return joined.unrepeatableIf(projection.isVolatile() || tested.stream().anyMatch(Functions::isVolatile));
    }

    /** Only a cross join may broadcast either side: it has no unmatched rows, which every task would repeat. */
    private Relation cross(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        int small = inputs.get(1).bytes() <= inputs.get(0).bytes() ? 1 : 0;
        Relation large = inputs.get(1 - small);
        if (partitions != null && partitions != large.partitions()) {
            large = planner.shuffle(step, large, needs(1 - small, needed), new Partitioner.RoundRobin(partitions));
        }
        return large.zip(
                step,
                planner.broadcast(step, inputs.get(small), needs(small, needed)),
                schema(),
                (each, all) -> small == 1 ? query(each, all) : query(all, each));
    }

    /** A way to deal both sides: by some of the keys, into so many partitions. */
    private record Deal(List<JoinKey> keys, int partitions) {}

    private Relation byKeys(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        int count = planner.partitions(partitions, Relation.total(inputs));
        int larger = inputs.get(0).bytes() >= inputs.get(1).bytes() ? 0 : 1;
        // A side stays where it is, unless that means far fewer tasks than the two sides together call for.
        Deal deal = Stream.of(larger, 1 - larger)
                .flatMap(side -> present(inputs.get(side), side).stream())
                .filter(present ->
                        partitions == null ? present.partitions() * 2 >= count : present.partitions() == count)
                .findFirst()
                .orElse(new Deal(keys, count));
        List<Relation> dealt = new ArrayList<>();
        for (int side = 0; side < 2; side++) {
            Relation input = inputs.get(side);
            Set<String> carried = needs(side, needed);
            if (deal.partitions() == 1) {
                dealt.add(planner.group(step, input, carried, List.of(), 1));
            } else if (present(input, side).equals(Optional.of(deal))) {
                dealt.add(input);
            } else {
                dealt.add(planner.shuffle(step, input, carried, partitioner(deal, side)));
            }
        }
        return dealt.get(0)
                .zip(step, dealt.get(1), schema(), this::query)
                .placed(new Placement(deal.keys().stream().map(this::inResult).toList()));
    }

    private Partitioner partitioner(Deal deal, int side) {
        return new Partitioner.Hash(
                scope.sides().get(side).alias(),
                deal.keys().stream().map(key -> key.hashed(side)).toList(),
                deal.partitions());
    }

    /** How a side is dealt already, if that is by keys of this join, hashed as the types that it would use. */
    private Optional<Deal> present(Relation input, int side) {
        List<JoinKey> found = new ArrayList<>();
        for (Placement.Key placed : input.placement().keys()) {
            Optional<JoinKey> match = keys.stream()
                    .filter(key -> key.type().equals(placed.type())
                            && column(key, side)
                                    .filter(placed.columns()::contains)
                                    .isPresent())
                    .findFirst();
            if (match.isEmpty()) {
                return Optional.empty();
            }
            found.add(match.get());
        }
        return found.isEmpty() ? Optional.empty() : Optional.of(new Deal(found, input.partitions()));
    }

    /** The result's columns that hold a key. A padded side's do not: its NULLs are wherever the other's rows were. */
    private Placement.Key inResult(JoinKey key) {
        Set<String> columns = new HashSet<>();
        for (int side = 0; side < 2; side++) {
            Optional<String> column = isPadded(side) ? Optional.empty() : column(key, side);
            if (column.isPresent()) {
                columns.addAll(projection.copiesOf(new Scope.Origin(side, column.get())));
            }
        }
        return new Placement.Key(columns, key.type());
    }

    private Optional<String> column(JoinKey key, int side) {
        return new Scope(scope.sides().subList(side, side + 1), Map.of())
                .column(key.sides().get(side))
                .map(Scope.Origin::column);
    }

    /** Whether rows of the other side that match nothing get NULLs for this one. */
    private boolean isPadded(int side) {
        return type == JoinType.FULL || type == (side == 0 ? JoinType.RIGHT : JoinType.LEFT);
    }

    private String query(String left, String right) {
        return "SELECT " + projection.sql()
                + " FROM " + left + " AS " + Sql.identifier(scope.sides().get(0).alias())
                + " " + type.name() + " JOIN "
                + right + " AS " + Sql.identifier(scope.sides().get(1).alias()) + condition;
    }
}
