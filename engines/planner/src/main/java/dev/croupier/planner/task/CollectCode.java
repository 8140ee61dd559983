package dev.croupier.planner.task;

import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.TaskContext;
import java.io.IOException;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Runs a pipeline that gives few rows, all of text and without NULLs, and sends them to the driver. */
public record CollectCode(Pipeline pipeline) implements ResultCode<CollectCode.Rows> {
    /** The rows of one partition. */
    public record Rows(List<List<String>> values) implements Serializable {}

    @Override
    public Rows run(TaskContext task) throws IOException {
        return new Rows(
                PipelineRunner.run(pipeline, task, (query, session) -> session.query(query, CollectCode::texts)));
    }

    /** The rows of all partitions, in order. */
    public static List<List<String>> concatenate(List<Rows> partitions) {
        return partitions.stream().flatMap(rows -> rows.values().stream()).toList();
    }

    private static List<String> texts(ResultSet row) throws SQLException {
        List<String> texts = new ArrayList<>();
        for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            texts.add(row.getString(column));
        }
        return texts;
    }
}
