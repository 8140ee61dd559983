package dev.croupier.files.read;

import dev.croupier.duckdb.Session;
import dev.croupier.lineage.TaskContext;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/** Rows of files, in partitions. The same files and needs give the same serialized form. */
public interface Scan extends Serializable {

    /** The files, or parts of files, in the groups that are read together. */
    List<? extends List<?>> slices();

    /** At least one. */
    default int partitions() {
        return slices().size();
    }

    /** How many files, or parts of files, all partitions have. */
    default long pieces() {
        return slices().stream().mapToLong(List::size).sum();
    }

    /** Roughly the size of the needed columns, once decoded. */
    long bytes();

    /** Makes a partition ready to be queried, using an empty {@code folder} that the session may read and write. */
    OpenScan open(int partition, TaskContext task, Session session, Path folder);
}
