package dev.croupier.files.write;

import dev.croupier.duckdb.Session;
import dev.croupier.lineage.TaskContext;
import java.io.IOException;
import java.io.Serializable;

/** A task's side of an output, which tells the driver's side an {@code R}. */
public interface RowSink<R extends Serializable> extends Serializable {
    /** Runs the query once and stores its rows, which nobody sees until the driver publishes the result. */
    R write(String query, TaskContext task, Session session) throws IOException;
}
