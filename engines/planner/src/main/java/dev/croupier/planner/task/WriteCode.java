package dev.croupier.planner.task;

import dev.croupier.commit.Staged;
import dev.croupier.files.write.Sink;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.TaskContext;
import java.io.IOException;

/** Runs a pipeline, and stages its rows as the files of an output. */
public record WriteCode(Pipeline pipeline, Sink sink) implements ResultCode<Staged> {
    @Override
    public Staged run(TaskContext task) throws IOException {
        return PipelineRunner.run(pipeline, task, (query, session) -> sink.write(query, task, session));
    }
}
