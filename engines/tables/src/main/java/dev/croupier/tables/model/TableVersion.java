package dev.croupier.tables.model;

import dev.croupier.commit.PublishedOutput;
import dev.croupier.crd.OutputMode;
import dev.croupier.storage.Location;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** A table as it is at one snapshot. */
public interface TableVersion {
    /** The number of a table that has no snapshot, or does not exist. */
    long NONE = -1;

    /** The least and the greatest value of a {@linkplain TableField#isCounted counted} column in a file. */
    record Bounds(long least, long greatest) {}

    /** The Delta version, or the Iceberg snapshot id. */
    long number();

    TableSchema schema();

    /** The columns that its partitions are made from. */
    Set<String> partitionedBy();

    /** Visits all files, in no order, each with the bounds of its columns, which are good only during the visit. */
    void visitFiles(BiConsumer<LiveFile, Function<TableField, Optional<Bounds>>> visitor);

    /** The files that the log's statistics do not rule out. */
    Set<Location> filesThatMayMatch(List<ValueFilter> filters);

    /** Refuses a write of that kind which we could not make as the table demands. */
    WriteLayout layout(OutputMode mode);

    /** What the job has committed up to this version, if anything. It mends what that commit may have left undone. */
    Optional<PublishedOutput> commitOf(String job);

    /** Makes the very next version. False if another writer has made it. */
    boolean commit(Change change);
}
