package dev.croupier.sql.verbs;

import static java.util.Objects.requireNonNull;

import dev.croupier.crd.Limits;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.CteNode;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.OrderedMaps;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanBuilder;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.planner.bind.QueryBinder;
import dev.croupier.planner.task.StepLabel;
import dev.croupier.sql.query.Catalog;
import dev.croupier.sql.query.ExpressionParser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds the queries of one step over its input, and reads the fields that several verbs have. */
public final class StepQueries {
    /** The step's input, in its queries. */
    static final String INPUT = Schema.RESERVED_PREFIX + "input";

    private final Catalog catalog;
    private final ExpressionParser parser;
    private final PlanBuilder builder;
    private final StepLabel step;
    private final Relation input;

    /** Takes the CTE that is the step's input. */
    public StepQueries(Catalog catalog, ExpressionParser parser, PlanBuilder builder, StepLabel step, Relation input) {
        this.catalog = catalog;
        this.parser = parser;
        this.builder = builder;
        this.step = step;
        this.input = input;
    }

    StepLabel step() {
        return step;
    }

    ExpressionParser parser() {
        return parser;
    }

    PlanBuilder builder() {
        return builder;
    }

    /** A use of the input. */
    Relation input() {
        return builder.use(input);
    }

    /** The name in the input, as SQL, of each attribute of a use of it. */
    Map<Attribute, Expression> columnsOf(CteNode use) {
        Map<Attribute, Attribute> inDefinition = ((CteNode) input.node()).columns();
        Map<Attribute, Expression> names = new HashMap<>();
        for (int i = 0; i < input.names().size(); i++) {
            names.put(
                    inDefinition.get(input.attributes().get(i)),
                    Operation.constant(Sql.identifier(input.names().get(i))));
        }
        return OrderedMaps.of(
                use.produced(), own -> requireNonNull(names.get(use.columns().get(own))));
    }

    Relation bind(String query, @Nullable Integer partitions) {
        QueryBinder binder = catalog.binder();
        binder.declare(INPUT, input);
        return binder.bind(query, catalog.resolving(() -> binder.describe(query)), origin(partitions));
    }

    /** The columns of the step or the table that a {@code with} names, which the next query may read as {@code table}. */
    Schema with(String name, String table) {
        Relation other = catalog.named(name);
        declare(table, other);
        return other.schema();
    }

    /** Has the step's next queries read a CTE under this name. */
    void declare(String table, Relation cte) {
        catalog.binder().declare(table, cte);
    }

    Origin origin(@Nullable Integer partitions) {
        if (partitions != null && (partitions < 1 || partitions > Limits.MAX_PARTITIONS)) {
            throw JobFailure.invalidJob(
                    "partitions is " + partitions + ", but must be from 1 to " + Limits.MAX_PARTITIONS + ".");
        }
        return new Origin(step, partitions);
    }

    /** A select list with at least one item. */
    String items(@Nullable List<String> texts, String field) {
        return Sql.list(atLeastOne(each(texts, parser::item), field), ExpressionParser.Parsed::item);
    }

    String partitionBy(@Nullable List<String> keys) {
        return keys == null || keys.isEmpty()
                ? ""
                : "PARTITION BY " + Sql.list(each(keys, parser::key), ExpressionParser.Parsed::sql);
    }

    String orderBy(@Nullable List<String> orderings) {
        return orderings == null || orderings.isEmpty()
                ? ""
                : " ORDER BY "
                        + Sql.list(
                                each(orderings, parser::ordering),
                                ordering -> ordering.getKey().sql() + " " + ordering.getValue());
    }

    static <T> List<T> each(@Nullable List<String> texts, Function<String, T> parse) {
        return texts == null
                ? List.of()
                : texts.stream()
                        .map(text -> parse.apply(required(text, "an item of a list")))
                        .toList();
    }

    static String required(@Nullable String text, String field) {
        if (text == null || text.isBlank()) {
            throw JobFailure.invalidJob(field + " is empty.");
        }
        return text;
    }

    static <T> List<T> atLeastOne(List<T> items, String field) {
        if (items.isEmpty()) {
            throw JobFailure.invalidJob(field + " needs at least one item.");
        }
        return items;
    }
}
