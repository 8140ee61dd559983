package dev.croupier.planner.task;

import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.lineage.MapCode;
import dev.croupier.lineage.TaskContext;
import dev.croupier.shuffle.write.ShuffleWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs a pipeline, and has DuckDB write its rows as one or more segments for each bucket. */
public record ShuffleMapCode(Pipeline pipeline, SegmentFormat format, OutputPartitioning partitioner)
        implements MapCode {
    private static final String BUCKET = "bucket";
    private static final int SMALLEST_BATCH = 1 << 16;
    private static final int LARGEST_BATCH = 1 << 19;
    private static final int BATCH_ROWS_FOR_A_BUCKET = 2048;

    @Override
    public void run(TaskContext task, ShuffleWriter writer) throws IOException {
        Path target = task.scratch().resolve("buckets");
        long rows =
                PipelineRunner.run(pipeline, task, (query, session) -> copy(query, task.partition(), target, session));
        writer.addRecords(rows);
        if (rows == 0) {
            return;
        }
        if (partitioner instanceof OutputPartitioning.Whole) {
            writer.addSegment(0, target);
            return;
        }
        for (Path folder : Database.written(target)) {
            int bucket = Integer.parseInt(folder.getFileName().toString().substring(BUCKET.length() + 1));
            for (Path segment : Database.written(folder)) {
                writer.addSegment(bucket, segment);
                Files.delete(segment);
            }
        }
    }

    private long copy(String query, int map, Path target, Session session) {
        String to = " TO " + Sql.literal(target.toString()) + " (" + SegmentFormat.COPY_OPTIONS;
        if (partitioner instanceof OutputPartitioning.ByRow byRow) {
            session.execute("SET partitioned_write_flush_threshold = " + rowsInABatch());
            return session.execute("COPY (SELECT %s, CAST(%s AS INTEGER) AS %s FROM (%s))"
                            .formatted(format.encode(), byRow.bucket(OutputPartitioning.KEY, map), BUCKET, query)
                    + to + ", PARTITION_BY (" + BUCKET + "))");
        }
        return session.execute("COPY (SELECT " + format.encode() + " FROM (" + query + "))" + to + ")");
    }

    /** DuckDB sorts each batch by bucket. That is fastest within the processor's cache, while each bucket gets enough. */
    private int rowsInABatch() {
        return Math.max(SMALLEST_BATCH, Math.min(LARGEST_BATCH, partitioner.buckets() * BATCH_ROWS_FOR_A_BUCKET));
    }
}
