package dev.croupier.files.write;

import dev.croupier.commit.Staged;
import dev.croupier.commit.Staging;
import dev.croupier.commit.StagingAttempt;
import dev.croupier.duckdb.Session;
import dev.croupier.lineage.TaskContext;
import java.io.IOException;

/** A task's side of an {@link Output}. */
public record Sink(FileLayout layout, Staging staging) implements RowSink<Staged> {

    @Override
    public Staged write(String query, TaskContext task, Session session) throws IOException {
        try (StagingAttempt attempt = staging.attempt(task.attemptId(), task.storages())) {
            PartWriter writer = new PartWriter(
                    layout,
                    session,
                    task.scratch(),
                    task.engineMemory(),
                    (file, keys) -> attempt.add(file, layout.folder(keys)));
            Staged staged = attempt.finish(writer.write(query));
            task.metrics().addWritten(staged.rows(), staged.bytes());
            return staged;
        }
    }
}
