package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Projection;
import dev.croupier.sql.expression.Scope;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate in two halves, one on each side of its shuffle.
 *
 * @param keys the key columns of {@code partial}
 * @param isExact whether the result is the same in whatever order the rows come
 */
record MapSideAggregate(List<Expression> keys, Half partial, Half complete, boolean isExact) {
    /** A query, less the relation that it reads. */
    record Half(String head, String tail, Schema schema) {
        String over(String from) {
            return head + " FROM " + from + tail;
        }
    }

    /** The halves, if every aggregate in {@code computes} can be split. */
    static Optional<MapSideAggregate> of(
            List<Expression> keys, List<Expression> computes, Projection whole, StepChecker checker) {
        List<Column> columns = whole.schema().columns();
        if (columns.size() != keys.size() + computes.size()
                || computes.stream().anyMatch(compute -> compute.contains(node -> node.is("STAR")))) {
            return Optional.empty();
        }
        PartialAggregates aggregates = new PartialAggregates(checker);
        List<String> keyNames = new ArrayList<>();
        List<String> partialItems = new ArrayList<>();
        List<String> finalItems = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            String name = columns.get(i).identifier();
            if (i < keys.size()) {
                keyNames.add(name);
                partialItems.add(keys.get(i).sql() + " AS " + name);
                finalItems.add(name);
                continue;
            }
            Expression rest = computes.get(i - keys.size()).replace(aggregates::split);
            if (!readsOnlyKeys(rest, whole, checker.input())) {
                return Optional.empty();
            }
            finalItems.add(rest.sql() + " AS " + name);
        }
        partialItems.addAll(aggregates.partialItems());
        List<String> mergedItems = new ArrayList<>(keyNames);
        mergedItems.addAll(aggregates.mergedItems());

        String groupBy = Aggregate.groupBy(keys.size());
        String partialHead = "SELECT " + String.join(", ", partialItems);
        String mergedHead = " FROM (SELECT " + String.join(", ", mergedItems);
        String finalList = String.join(", ", finalItems);
        Half complete = new Half("SELECT " + finalList + mergedHead, groupBy + ")", whole.schema());
        String partialQuery = partialHead + checker.from() + groupBy;
        String merged = mergedHead + " FROM (" + partialQuery + ")" + groupBy + ")";
        if (!checker.tryDescribe("SELECT " + finalList + merged).equals(Optional.of(whole.schema()))
                || checker.aggregates(finalList, merged)) {
            return Optional.empty();
        }
        return Optional.of(new MapSideAggregate(
                whole.schema().names().stream()
                        .limit(keys.size())
                        .map(checker.parser()::column)
                        .toList(),
                new Half(partialHead, groupBy, checker.describe(partialQuery)),
                complete,
                aggregates.isExact()));
    }

    Relation plan(Planner planner, StepLabel step, Relation rows, @Nullable Integer partitions) {
        Relation combined = rows.map(step, partial.schema(), partial::over);
        return planner.hash(step, combined, Set.copyOf(partial.schema().names()), keys, partitions)
                .map(step, complete.schema(), complete::over);
    }

    /** After the shuffle the input's columns are gone, and a key named like one of them must not be taken for it. */
    private static boolean readsOnlyKeys(Expression rest, Projection whole, Schema input) {
        return Scope.of(input).reads(List.of(rest)).stream()
                .allMatch(origin -> whole.copied(origin.column()).equals(Optional.of(origin)));
    }
}
