package dev.croupier.sql.verbs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.croupier.crd.AggregateStep;
import dev.croupier.crd.DistinctStep;
import dev.croupier.crd.RepartitionStep;
import dev.croupier.crd.SortStep;
import dev.croupier.crd.WindowStep;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.CteNode;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.LimitNode;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.planner.algebra.RepartitionNode;
import dev.croupier.sql.query.ExpressionParser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The verbs that make rows of one input. */
public record Transforms(StepQueries queries) {
    private static final String FROM = " FROM " + StepQueries.INPUT;

    public Relation filter(String text) {
        return queries.bind(
                "SELECT *" + FROM + " WHERE "
                        + queries.parser()
                                .condition(StepQueries.required(text, "the condition"))
                                .sql(),
                null);
    }

    public Relation select(List<String> items) {
        return queries.bind("SELECT " + queries.items(items, "select") + FROM, null);
    }

    public Relation aggregate(AggregateStep step) {
        List<ExpressionParser.Parsed> items = new ArrayList<>(StepQueries.each(step.by(), queries.parser()::key));
        String groupBy = items.isEmpty()
                ? "()"
                : IntStream.rangeClosed(1, items.size())
                        .mapToObj(String::valueOf)
                        .collect(joining(", "));
        items.addAll(StepQueries.each(step.compute(), queries.parser()::item));
        StepQueries.atLeastOne(items, "by or compute");
        return queries.bind(
                "SELECT " + Sql.list(items, ExpressionParser.Parsed::item) + FROM + " GROUP BY " + groupBy,
                step.partitions());
    }

    public Relation distinct(DistinctStep step) {
        String keys = queries.partitionBy(step.by());
        String order = queries.orderBy(step.orderBy());
        if (keys.isEmpty() && !order.isEmpty()) {
            throw JobFailure.invalidJob("orderBy chooses among rows with the same `by`, which is missing.");
        }
        return queries.bind(
                keys.isEmpty()
                        ? "SELECT DISTINCT *" + FROM
                        : "SELECT *" + FROM + " QUALIFY row_number() OVER (" + keys + order + ") = 1",
                step.partitions());
    }

    public Relation window(WindowStep step) {
        String clause = "WINDOW w AS (" + queries.partitionBy(step.by()) + queries.orderBy(step.orderBy()) + ")";
        List<ExpressionParser.Parsed> computes = StepQueries.atLeastOne(
                StepQueries.each(step.compute(), text -> queries.parser().windowItem(text, clause)), "compute");
        if (computes.stream().noneMatch(compute -> compute.contains("WINDOW"))) {
            throw JobFailure.invalidJob("compute has no window function. Write OVER w after it, as in sum(x) OVER w.");
        }
        return queries.bind("SELECT *, " + Sql.list(computes, ExpressionParser.Parsed::item) + FROM, step.partitions());
    }

    public Relation sort(SortStep step) {
        StepQueries.atLeastOne(requireNonNullElse(step.by(), List.of()), "by");
        return queries.bind("SELECT *" + FROM + queries.orderBy(step.by()), step.partitions());
    }

    public Relation limit(long count) {
        if (count < 0) {
            throw JobFailure.invalidJob("the count is " + count + ", but cannot be negative.");
        }
        Relation rows = queries.input();
        return rows.of(new LimitNode(queries.origin(null), rows.node(), Math.min(count, LimitNode.ALL), 0, false));
    }

    public Relation repartition(RepartitionStep step) {
        Relation input = queries.input();
        List<ExpressionParser.Parsed> keys = StepQueries.each(step.by(), queries.parser()::key);
        Relation keyed = keys.isEmpty()
                ? input
                : queries.bind("SELECT *, " + Sql.list(keys, ExpressionParser.Parsed::sql) + FROM, null);
        List<Attribute> all = keyed.attributes();
        int width = input.names().size();
        return new Relation(
                new RepartitionNode(queries.origin(step.partitions()), keyed.node(), all.subList(width, all.size())),
                all.subList(0, width),
                input.names());
    }

    /** A write's {@code sortBy} as SQL over the input's columns, which each task applies to its own rows. */
    public List<String> sortBy(@Nullable List<String> texts) {
        return StepQueries.each(texts, text -> {
            Map.Entry<ExpressionParser.Parsed, String> ordering =
                    queries.parser().ordering(text);
            Relation key = queries.bind("SELECT " + ordering.getKey().sql() + FROM, null);
            Map<Attribute, Expression> values = new HashMap<>();
            for (PlanNode node : key.node().nodes()) {
                if (node instanceof ProjectNode project) {
                    values.putAll(project.assignments());
                } else if (node instanceof CteNode use) {
                    values.putAll(queries.columnsOf(use));
                } else {
                    throw JobFailure.invalidJob(
                            "in `" + text.strip() + "`: sortBy takes values of one row. Make it a column first.");
                }
            }
            return inline(key.attributes().get(0), values).sql(Attribute::name) + " " + ordering.getValue();
        });
    }

    private static Expression inline(Expression value, Map<Attribute, Expression> values) {
        return value.replace(attribute -> inline(requireNonNull(values.get(attribute)), values));
    }
}
