package dev.croupier.sql.verbs;

import dev.croupier.crd.JoinType;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Functions;
import dev.croupier.sql.expression.Projection;
import dev.croupier.sql.expression.Scope;
import dev.croupier.sql.plan.Distribution;
import dev.croupier.sql.plan.Layout;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.plan.Sizing;
import dev.croupier.sql.task.OutputPartitioning;
import dev.croupier.sql.task.StepLabel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a join means, and its SQL. A {@link JoinStrategy} decides how its rows meet.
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
        JoinStrategy strategy = new JoinStrategy(this, planner, step, inputs, needed);
        Relation joined = type == JoinType.CROSS
                ? strategy.cross(partitions)
                : partitions == null ? strategy.adaptively() : strategy.in(partitions);
        boolean multiplies = !onlyFilters() && Sizing.mayExplode(inputs.get(0), inputs.get(1));
        return joined.unboundedIf(multiplies || projection.unnests())
                .unrepeatableIf(projection.isVolatile() || tested.stream().anyMatch(Functions::isVolatile));
    }

    /** Whether several tasks may see the same rows of a side: not if the join gives a row for each, matched or not. */
    boolean mayRepeat(int side) {
        return !isPadded(1 - side) && !(side == 0 && onlyFilters());
    }

    private boolean onlyFilters() {
        return type == JoinType.SEMI || type == JoinType.ANTI;
    }

    /** How messages name a side. */
    String nameOf(int side) {
        String alias = scope.sides().get(side).alias();
        return alias.equals(Scope.UNNAMED) ? "its input" : '"' + alias + '"';
    }

    OutputPartitioning.Hash partitioner(int side, List<JoinKey> by, int buckets) {
        return new OutputPartitioning.Hash(
                scope.sides().get(side).alias(),
                by.stream().map(key -> key.hashed(side)).toList(),
                buckets);
    }

    /** The keys of this join by which a side is placed, if they were hashed as the types that it would use. */
    Optional<List<JoinKey>> keysOf(Distribution placement, int side) {
        List<JoinKey> found = new ArrayList<>();
        for (Distribution.Key placed : placement.keys()) {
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
        return found.isEmpty() ? Optional.empty() : Optional.of(found);
    }

    /** Where the result's rows are, if both sides were partitioned in this way. */
    Distribution placement(List<JoinKey> by, Layout layout) {
        return new Distribution(by.stream().map(this::inResult).toList(), layout);
    }

    Set<String> copiesOf(int side, String column) {
        return projection.copiesOf(new Scope.Origin(side, column));
    }

    /** The result's columns that hold a key. A padded side's do not: its NULLs are wherever the other's rows were. */
    private Distribution.Key inResult(JoinKey key) {
        Set<String> columns = new HashSet<>();
        for (int side = 0; side < 2; side++) {
            Optional<String> column = isPadded(side) ? Optional.empty() : column(key, side);
            if (column.isPresent()) {
                columns.addAll(copiesOf(side, column.get()));
            }
        }
        return new Distribution.Key(columns, key.type());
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

    String query(String left, String right) {
        return "SELECT " + projection.sql() + " FROM " + aliased(0, left) + " " + type.name() + " JOIN "
                + aliased(1, right) + condition;
    }

    /** The rows of a side whose keys hash as some row's of the other side do. No other row can match. */
    String withKeysOf(int side, String rows, String other) {
        String known = Schema.RESERVED_PREFIX + "known";
        return "SELECT * FROM " + aliased(side, rows) + " SEMI JOIN (SELECT " + hash(1 - side) + " AS " + known
                + " FROM " + aliased(1 - side, other) + ") AS " + known + "_keys ON " + hash(side) + " = " + known;
    }

    private String hash(int side) {
        return "hash(" + Sql.list(keys, key -> key.hashed(side)) + ")";
    }

    private String aliased(int side, String from) {
        return from + " AS " + Sql.identifier(scope.sides().get(side).alias());
    }
}
