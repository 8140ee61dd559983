package dev.croupier.planner.algebra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.croupier.duckdb.Sql;
import dev.croupier.files.read.Condition;
import dev.croupier.files.read.Scan;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The rows of a table.
 *
 * @param columns the table's name for each attribute
 * @param conditions what the filters right above it ask, by which the table may leave rows out
 */
public record ScanNode(Origin origin, Table table, Map<Attribute, String> columns, List<Expression> conditions)
        implements PlanNode {
    @Override
    public Collection<Attribute> produced() {
        return columns.keySet();
    }

    @Override
    public PlanNode copy(List<PlanNode> inputs, Renaming names) {
        return new ScanNode(origin, table, names.assignments(columns, same -> same), names.expressions(conditions));
    }

    /** This very node if it knows them all. */
    public ScanNode under(List<Expression> more) {
        return conditions.containsAll(more)
                ? this
                : new ScanNode(
                        origin,
                        table,
                        columns,
                        Stream.concat(conditions.stream(), more.stream())
                                .distinct()
                                .toList());
    }

    /** The conditions, in the table's own names. */
    public List<Condition> tableConditions() {
        Function<Attribute, String> name = attribute -> requireNonNull(columns.get(attribute));
        return conditions.stream()
                .map(condition -> new Condition(
                        condition.sql(name.andThen(Sql::identifier)),
                        condition.references().stream().map(name).collect(toSet()),
                        Predicates.bounds(condition, name),
                        Predicates.comparison(condition, name)))
                .toList();
    }

    public Scan scan() {
        return table.scan(Set.copyOf(columns.values()), tableConditions());
    }
}
