package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.OutputPartitioning;
import dev.croupier.sql.task.PipelineRunner;
import dev.croupier.sql.task.StepLabel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses a sort's ranges, and their number unless the user has, from a sample of its keys. The same rows give the same bounds. */
final class RangeSampler {
    private static final int SAMPLES_PER_BUCKET = 100;
    private static final int LEAST_SAMPLES = 2_000;

    /** With {@link #KEY_BYTES}, bounds what the driver holds. The start of a key is as good a bound as any. */
    private static final int MOST_SAMPLES = 100_000;

    private static final int KEY_BYTES = 256;

    private static final int LEAST_ROW_BYTES = 8;

    private static final Schema SAMPLE =
            new Schema(List.of(new Column("key", "VARCHAR"), new Column("weight", "VARCHAR")));

    /** A key in hexadecimal, which sorts as its bytes do, and the number of rows that it stands for. */
    private record Sample(String key, double weight) {}

    private RangeSampler() {}

    static OutputPartitioning partitioner(
            Planner planner, StepLabel step, Relation rows, String key, @Nullable Integer partitions) {
        int expected = planner.partitions(partitions, rows.bytes());
        int wanted = Math.max(LEAST_SAMPLES, Math.min(MOST_SAMPLES, expected * SAMPLES_PER_BUCKET));
        int fromEach = 1 + wanted / rows.partitions();
        Relation sampled =
                rows.map(step, SAMPLE, from -> """
                SELECT hex(unnest(keys)[1:%d]) AS key, CAST(total / len(keys) AS VARCHAR) AS weight
                FROM (SELECT count(*) AS total, min_by(key, draw, %d) AS keys
                      FROM (SELECT %s AS key, hash(hash(row_number() OVER (), %s)) AS draw FROM %s))""".formatted(KEY_BYTES, fromEach, key, PipelineRunner.PARTITION, from));
        List<Sample> samples = planner.collect(sampled.noting("samples its keys, to choose ranges")).stream()
                .map(row -> new Sample(row.get(0), Double.parseDouble(row.get(1))))
                .sorted(Comparator.comparing(Sample::key))
                .toList();
        // The sample counts the rows but not their bytes, so it can show that an estimate is too low, and no more.
        long count = Math.round(samples.stream().mapToDouble(Sample::weight).sum());
        int buckets = planner.partitions(partitions, Math.max(rows.bytes(), count * LEAST_ROW_BYTES));
        return new OutputPartitioning.Range(key, bounds(samples, buckets), buckets);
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
