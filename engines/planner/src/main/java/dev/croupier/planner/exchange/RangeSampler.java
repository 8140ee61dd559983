package dev.croupier.planner.exchange;

import dev.croupier.duckdb.Sql;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.FilterNode;
import dev.croupier.planner.algebra.OpaqueNode;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.Ordering;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.ScanNode;
import dev.croupier.planner.algebra.StageNode;
import dev.croupier.planner.algebra.UnionNode;
import dev.croupier.planner.task.OutputPartitioning;
import dev.croupier.planner.task.PipelineRunner;
import dev.croupier.planner.task.ShufflePartitionSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Chooses ranges, and their number unless the user has, from a sample of the keys. The same rows give the same bounds. */
final class RangeSampler {
    private static final int SAMPLES_PER_BUCKET = 100;
    private static final int LEAST_SAMPLES = 2_000;

    /** With {@link #KEY_BYTES}, bounds what the driver holds. The start of a key is as good a bound as any. */
    private static final int MOST_SAMPLES = 100_000;

    private static final int KEY_BYTES = 256;
    private static final int LEAST_ROW_BYTES = 8;

    /** Types that ORDER BY compares in another way than their sort keys do. */
    private static final Pattern OTHER_ORDER = Pattern.compile("\\b(INTERVAL|TIME WITH TIME ZONE|BIT|VARIANT)\\b");

    /** A key in hexadecimal, which sorts as its bytes do, and the number of rows that it stands for. */
    private record Sample(String key, double weight) {}

    private RangeSampler() {}

    /**
     * Bytes that sort as the rows do, or nothing if the first key has no such bytes. Those of the leading keys alone are
     * right too: rows that tie in them share a range.
     */
    static Optional<Expression> sortKey(List<Ordering> orderings) {
        List<Expression> arguments = new ArrayList<>();
        for (Ordering ordering : orderings) {
            Attribute key = (Attribute) ordering.key();
            if (!key.type().equals("INTERVAL")
                    && OTHER_ORDER.matcher(key.type()).find()) {
                break;
            }
            arguments.add(key.type().equals("INTERVAL") ? Operation.call("normalized_interval", key) : key);
            arguments.add(Operation.constant(Sql.literal(ordering.direction())));
        }
        // A last key of text makes the result a BLOB. Keys that fit in eight bytes would give a BIGINT.
        arguments.add(Operation.constant("'', 'ASC NULLS LAST'"));
        return arguments.size() == 1 ? Optional.empty() : Optional.of(Operation.call("create_sort_key", arguments));
    }

    /** Whether the keys of some rows can be sampled where they are, at far less than the cost of computing the rows. */
    static boolean canSample(PlanNode rows) {
        return rows.nodes().stream()
                .allMatch(node -> node instanceof StageNode
                        || node instanceof FilterNode
                        || node instanceof ProjectNode
                        || node instanceof UnionNode
                        || (node instanceof ScanNode scan
                                && scan.table().statistics().columnar()));
    }

    /** Of rows that were written to be sampled, only as many buckets as hold several times the wanted keys. */
    private static Fragment candidates(Planning planning, Planned rows, int wanted) {
        if (planning.writtenAs(rows.node(), Partitioning.Sampled.class).isEmpty()) {
            return rows.fragment();
        }
        QueryStage stage = planning.stageOf(rows.node()).orElseThrow();
        int buckets = (int) Math.min(
                stage.buckets(),
                1 + 4.0 * wanted * stage.buckets() / stage.estimate().rows());
        int tasks = Math.min(stage.maps(), 1 + rows.partitions() * buckets / stage.buckets());
        return stage.read(
                (StageNode) rows.node(),
                IntStream.range(0, tasks)
                        .mapToObj(slice -> ShufflePartitionSpec.of(0, buckets).sliced(slice, tasks))
                        .toList());
    }

    /** Nothing while the sample is still to be taken. */
    static Optional<OutputPartitioning.Range> ranges(
            Planning planning, Origin origin, Planned rows, Expression key, int expected) {
        int wanted = Math.max(LEAST_SAMPLES, Math.min(MOST_SAMPLES, expected * SAMPLES_PER_BUCKET));
        Fragment candidates = candidates(planning, rows, wanted);
        List<String> text = List.of(
                """
                SELECT hex(unnest(keys)[1:%d]), CAST(total / len(keys) AS VARCHAR)
                FROM (SELECT count(*) AS total, min_by(key, draw, %d) AS keys
                      FROM (SELECT key, hash(hash(row_number() OVER (), %s)) AS draw FROM \
                """.formatted(KEY_BYTES, 1 + wanted / candidates.partitions(), PipelineRunner.PARTITION),
                " AS sampled(key)))");
        List<Attribute> columns = List.of(new Attribute(-1, "key", "VARCHAR"), new Attribute(-2, "weight", "VARCHAR"));
        Fragment sampled = candidates
                .then(OpaqueNode.over(origin, rows.node(), key, text, columns))
                .noting("samples its keys, to choose ranges");
        return planning.stages()
                .sample(key, sampled, columns, candidates.partitions(), origin.step())
                .map(taken -> {
                    List<Sample> samples = taken.stream()
                            .map(row -> new Sample(row.get(0), Double.parseDouble(row.get(1))))
                            .sorted(Comparator.comparing(Sample::key))
                            .toList();
                    // The sample counts the rows but not their bytes, so it can show that an estimate is too low, and
                    // no more.
                    long count = Math.round(
                            samples.stream().mapToDouble(Sample::weight).sum());
                    int buckets = planning.sizing()
                            .asked(origin)
                            .orElse(Math.max(expected, planning.sizing().partitions(count * LEAST_ROW_BYTES)));
                    return new OutputPartitioning.Range(bounds(samples, buckets), buckets);
                });
    }

    /** Each bucket takes an even share of what is left, so that one hot key does not starve those after it. */
    private static List<String> bounds(List<Sample> samples, int buckets) {
        double left = samples.stream().mapToDouble(Sample::weight).sum();
        double filled = 0;
        List<String> bounds = new ArrayList<>();
        for (int i = 0; i < samples.size() - 1 && bounds.size() < buckets - 1; i++) {
            Sample sample = samples.get(i);
            filled += sample.weight();
            if (filled >= left / (buckets - bounds.size())
                    && !sample.key().equals(samples.get(i + 1).key())) {
                bounds.add(sample.key());
                left -= filled;
                filled = 0;
            }
        }
        return bounds;
    }
}
