package dev.croupier.sql.task;

import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.read.OpenScan.FileRows;
import dev.croupier.lineage.TaskContext;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Rows that come into a stage. */
public sealed interface Input extends Serializable permits ScanInput, ShuffleInput {
    /** The name by which a branch's SQL refers to it. */
    String name();

    /** All its rows, as every partition of an input with another name. */
    Input whole();

    /** How many files or segments all its partitions have, at most. */
    long pieces();

    /** Makes one partition readable, using the empty {@code folder}. */
    Opened open(int partition, TaskContext task, Session session, Path folder) throws IOException;

    /** A query together with the inputs that it refers to, which are given by name. */
    static String statement(Map<String, Opened> inputs, String query) {
        String definitions = Sql.list(
                inputs.entrySet(),
                input -> input.getKey() + " AS NOT MATERIALIZED ("
                        + input.getValue().query() + ")");
        return "WITH " + definitions + " " + query;
    }

    /** One partition of an input. */
    interface Opened extends AutoCloseable {
        String query();

        /** The same rows file by file, if they come from files. */
        default List<FileRows> files() {
            return List.of();
        }

        /** The user's account of a failure, if this input caused it. */
        default Optional<JobFailure> explain(SqlFailure failure) {
            return Optional.empty();
        }

        @Override
        default void close() throws IOException {}
    }
}
