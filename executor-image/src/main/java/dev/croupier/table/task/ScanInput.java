package dev.croupier.table.task;

import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.TaskContext;
import dev.croupier.table.read.OpenScan;
import dev.croupier.table.read.Scan;
import dev.croupier.table.sql.Session;
import dev.croupier.table.sql.SqlFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The files of a read step. */
public record ScanInput(String name, String step, Scan scan) implements Input {
    @Override
    public Opened open(int partition, TaskContext task, Session session, Path folder) throws IOException {
        OpenScan open;
        try {
            open = scan.open(partition, task, session, folder);
        } catch (JobFailure failure) {
            throw failure.at(step);
        }
        return new Opened() {
            @Override
            public String query() {
                return open.query();
            }

            @Override
            public Optional<JobFailure> explain(SqlFailure failure) {
                return open.explain(failure).map(explained -> explained.at(step));
            }

            @Override
            public void close() throws IOException {
                try {
                    open.close();
                } catch (JobFailure failure) {
                    throw failure.at(step);
                }
            }
        };
    }
}
