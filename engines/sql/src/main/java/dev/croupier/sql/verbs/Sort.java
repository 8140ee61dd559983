package dev.croupier.sql.verbs;

import dev.croupier.crd.SortStep;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Sql;
import dev.croupier.sql.expression.Ordering;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.OutputPartitioning;
import dev.croupier.sql.task.StepLabel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code ORDER BY}: rows are partitioned by ranges of the keys, and each partition is sorted.
 *
 * @param rangeKey SQL for bytes that sort as the rows do, or none if the first key has no such bytes
 * @param top how many rows are used, if a limit follows
 */
public record Sort(
        Schema schema,
        List<Ordering> orderings,
        Optional<String> rangeKey,
        @Nullable Integer partitions,
        OptionalLong top)
        implements Verb {

    /** Types that ORDER BY compares in another way than their sort keys do. */
    private static final Pattern OTHER_ORDER = Pattern.compile("\\b(INTERVAL|TIME WITH TIME ZONE|BIT|VARIANT)\\b");

    public static Sort check(SortStep step, StepChecker checker) {
        List<Ordering> orderings = StepChecker.atLeastOne(checker.orderings(step.by()), "by");
        return new Sort(
                checker.input(),
                orderings,
                rangeKey(orderings, checker),
                StepChecker.partitions(step.partitions()),
                OptionalLong.empty());
    }

    /** Ranges of the leading keys alone are right too: rows that tie in them share a partition. */
    private static Optional<String> rangeKey(List<Ordering> orderings, StepChecker checker) {
        List<String> arguments = new ArrayList<>();
        for (Ordering ordering : orderings) {
            String type = checker.typeOf(ordering.key());
            String key = ordering.key().sql();
            if (type.equals("INTERVAL")) {
                key = "normalized_interval(" + key + ")";
            } else if (OTHER_ORDER.matcher(type).find()) {
                break;
            }
            arguments.add(key + ", " + Sql.literal(ordering.direction()));
        }
        // A last key of text makes the result a BLOB. Keys that fit in eight bytes would give a BIGINT.
        return arguments.isEmpty()
                ? Optional.empty()
                : Optional.of("create_sort_key(" + String.join(", ", arguments) + ", '', 'ASC NULLS LAST')");
    }

    /** The same sort, when no more than its first {@code rows} are used. */
    public Sort top(long rows) {
        return new Sort(schema, orderings, rangeKey, partitions, OptionalLong.of(Math.min(rows, top.orElse(rows))));
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Needs.plus(needed, schema, Needs.keysAnd(List.of(), orderings));
    }

    @Override
    public Optional<String> filterColumn(int input, String column) {
        return top.isPresent() ? Optional.empty() : Optional.of(column);
    }

    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        return byRanges(planner, step, inputs.get(0), needs(0, needed)).map(step, schema, this::query);
    }

    private Relation byRanges(Planner planner, StepLabel step, Relation rows, Set<String> carried) {
        int buckets = top.isPresent() || rangeKey.isEmpty() ? 1 : planner.partitions(partitions, rows.bytes());
        if (buckets > 1) {
            OutputPartitioning ranges =
                    RangeSampler.partitioner(planner, step, rows, rangeKey.orElseThrow(), partitions);
            return planner.exchange(step, rows, carried, ranges)
                    .read()
                    .noting(
                            ranges.buckets() == buckets
                                    ? List.of()
                                    : List.of("sorts in " + ranges.buckets() + " ranges, by its sample"));
        }
        if (rows.partitions() == 1) {
            return rows;
        }
        return planner.gather(step, top.isPresent() ? rows.map(step, schema, this::query) : rows, carried);
    }

    private String query(String from) {
        return "SELECT * FROM " + from + StepChecker.orderBy(orderings)
                + (top.isPresent() ? " LIMIT " + top.getAsLong() : "");
    }
}
