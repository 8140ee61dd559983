package dev.croupier.sql.plan;

import dev.croupier.duckdb.Schema;
import dev.croupier.lineage.NarrowDependency;
import dev.croupier.sql.task.Input;
import dev.croupier.sql.task.Pipeline;
import dev.croupier.sql.task.Pipeline.Branch;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * Rows part of the way through a stage: the lineage so far, and the SQL that computes them.
 *
 * @param repeatable whether computing it again, as part of another statement, must give the same rows
 */
public record Relation(
        TableDataset dataset, Pipeline pipeline, Schema schema, Distribution placement, Size size, boolean repeatable) {

    private static final double GUESSED_VALUE_BYTES = 100;

    static Relation of(StepLabel step, TableDataset dataset, Input input, Schema schema, Size size) {
        Branch branch = Branch.of(step, input, dataset.partitions());
        return new Relation(dataset, new Pipeline(List.of(branch)), schema, Distribution.UNKNOWN, size, true);
    }

    /** The partitions of each relation in turn. {@code align} is given each one's schema and FROM item. */
    public static Relation union(
            StepLabel step, List<Relation> parts, Schema result, BiFunction<Schema, String, String> align) {
        Pipeline pipeline = new Pipeline(parts.stream()
                .flatMap(part ->
                        part.map(step, result, from -> align.apply(part.schema, from)).pipeline.branches().stream())
                .toList());
        return new Relation(
                narrow(step, pipeline.partitions(), parts),
                pipeline,
                result,
                Distribution.UNKNOWN,
                Size.total(parts.stream().map(Relation::size).toList()),
                parts.stream().allMatch(Relation::repeatable));
    }

    public int partitions() {
        return dataset.partitions();
    }

    public long bytes() {
        return size.bytes();
    }

    /**
     * Applies a query to each partition. {@code query} is given this relation as an item of a FROM clause. The placement
     * is kept, so a query that renames or changes columns must be followed by {@link #placed}.
     */
    public Relation map(StepLabel step, Schema result, UnaryOperator<String> query) {
        return rewrite(step, result, sql -> query.apply("(" + sql + ")"))
                .sized(size.noSurerThan(Size.Certainty.LIKELY_SMALLER));
    }

    private Relation rewrite(StepLabel step, Schema result, UnaryOperator<String> query) {
        List<Branch> branches = pipeline.branches().stream()
                .map(branch -> branch.then(step, query.apply(branch.sql())))
                .toList();
        boolean sameStep = dataset.callSite().equals(step.place());
        return new Relation(
                sameStep ? dataset : narrow(step, partitions(), List.of(this)),
                new Pipeline(branches),
                result,
                placement,
                size,
                repeatable);
    }

    /**
     * Applies a query to each partition and its fellow in {@code other}, which has one branch: with as many partitions
     * as this relation, or {@link #whole}.
     */
    public Relation zip(StepLabel step, Relation other, Schema result, BinaryOperator<String> query) {
        Branch fellow = other.pipeline.branches().get(0);
        List<Branch> branches = pipeline.branches().stream()
                .map(branch ->
                        branch.then(step, query.apply("(" + branch.sql() + ")", "(" + fellow.sql() + ")"), fellow))
                .toList();
        List<Relation> both = List.of(this, other);
        return new Relation(
                narrow(step, partitions(), both),
                new Pipeline(branches),
                result,
                Distribution.UNKNOWN,
                Size.total(List.of(size, other.size)).noSurerThan(Size.Certainty.LIKELY_SMALLER),
                repeatable && other.repeatable);
    }

    /** Whether {@link #whole} gives every task the same rows. */
    boolean canBeWhole() {
        return repeatable && pipeline.branches().size() == 1;
    }

    /**
     * All its rows, in whichever task reads it. This holds for what a verb has planned, which gives the same rows over
     * all partitions at once as over each in turn.
     */
    public Relation whole() {
        Pipeline whole = new Pipeline(List.of(pipeline.branches().get(0).whole()));
        return new Relation(dataset, whole, schema, Distribution.UNKNOWN, size.held(), repeatable);
    }

    /** The same rows, with {@code step} among those that a failure may name. */
    public Relation partOf(StepLabel step) {
        return rewrite(step, schema, UnaryOperator.identity());
    }

    public Relation placed(Distribution by) {
        return new Relation(dataset, pipeline, schema, by, size, repeatable);
    }

    /** The same relation, known to have no more than so many rows. */
    public Relation ofAtMost(long rows) {
        return sized(size.atMost((long) (GUESSED_VALUE_BYTES * schema.columns().size() * rows)));
    }

    public Relation unboundedIf(boolean condition) {
        return condition ? sized(size.noSurerThan(Size.Certainty.UNBOUNDED)) : this;
    }

    public Relation unrepeatableIf(boolean condition) {
        return new Relation(dataset, pipeline, schema, placement, size, repeatable && !condition);
    }

    /** The same relation, with something to tell the user of what its last step does. */
    public Relation noting(String choice) {
        return noting(List.of(choice));
    }

    public Relation noting(List<String> choices) {
        return new Relation(dataset.noting(choices), pipeline, schema, placement, size, repeatable);
    }

    private Relation sized(Size other) {
        return new Relation(dataset, pipeline, schema, placement, other, repeatable);
    }

    private static TableDataset narrow(StepLabel step, int partitions, List<Relation> parents) {
        return new TableDataset(
                step,
                partitions,
                parents.stream()
                        .map(parent -> new NarrowDependency(parent.dataset))
                        .toList());
    }
}
