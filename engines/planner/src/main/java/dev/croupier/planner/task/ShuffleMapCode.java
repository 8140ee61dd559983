package dev.croupier.planner.task;

import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.Vector;
import dev.croupier.lineage.MapCode;
import dev.croupier.lineage.TaskContext;
import dev.croupier.planner.batch.BatchWriter;
import dev.croupier.shuffle.write.ShuffleWriter;
import java.io.IOException;

/** Runs a pipeline, and writes its rows to their buckets as DuckDB computes them. */
public record ShuffleMapCode(Pipeline pipeline, Schema schema, OutputPartitioning partitioner) implements MapCode {
    /** The heap is small beside DuckDB's memory, and a slot's share of it grows with that. */
    private static final int ENGINE_BYTES_PER_HEAP_BYTE = 12;

    private static final long MOST_HEAP_BYTES = 80 << 20;

    @Override
    public void run(TaskContext task, ShuffleWriter writer) throws IOException {
        BatchWriter batches = new BatchWriter(
                writer,
                partitioner.buckets(),
                Math.min(MOST_HEAP_BYTES, task.engineMemory() / ENGINE_BYTES_PER_HEAP_BYTE));
        PipelineRunner.run(pipeline, task, (query, session) -> write(query, task.partition(), session, batches));
        batches.flush();
    }

    /** A batch holds no types, so the casts make sure that its columns are laid out as the reducers expect. */
    private BatchWriter write(String query, int map, Session session, BatchWriter batches) throws IOException {
        int width = schema.columns().size();
        String bucket = partitioner instanceof OutputPartitioning.ByRow byRow
                ? ", CAST(" + byRow.bucket(OutputPartitioning.KEY, map) + " AS INTEGER)"
                : "";
        int[] buckets = new int[Vector.CAPACITY];
        // A chunk is then still in the processor's cache when it is read.
        session.execute("SET max_streaming_buffer_size = '256KiB'");
        session.stream(
                "SELECT " + Sql.list(schema.columns(), column -> column.from(column.identifier())) + bucket + " FROM ("
                        + query + ")",
                (columns, rows) -> {
                    if (columns.size() > width) {
                        columns.get(width)
                                .data(rows, Integer.BYTES)
                                .asIntBuffer()
                                .get(buckets, 0, rows);
                    }
                    batches.add(columns.subList(0, width), rows, buckets);
                });
        return batches;
    }
}
