package dev.croupier.planner.task;

import dev.croupier.files.write.RowSink;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.TaskContext;
import java.io.IOException;
import java.io.Serializable;

/** Runs a pipeline, and stages its rows as the files of an output. */
public record WriteCode<R extends Serializable>(Pipeline pipeline, RowSink<R> sink) implements ResultCode<R> {
    @Override
    public R run(TaskContext task) throws IOException {
        return PipelineRunner.run(pipeline, task, (query, session) -> sink.write(query, task, session));
    }
}
