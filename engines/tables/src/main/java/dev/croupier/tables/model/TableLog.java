package dev.croupier.tables.model;

import dev.croupier.crd.FileFormat;
import dev.croupier.files.write.DataType;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The metadata of a table, or the place where one is to be. */
public interface TableLog {
    /** Its path or its name in a catalog, as the user wrote it. */
    String name();

    FileFormat format();

    /** Looks afresh. Empty if there is no table. */
    Optional<TableVersion> latest();

    /** Fails if the table no longer has that version, or never had it. */
    TableVersion at(long version);

    /** The rows of a version that a job has pinned. Columns that change with no new version are as they are now. */
    default TableVersion pinnedAt(long version) {
        return at(version);
    }

    /** The version that was the latest at that time. */
    long versionAt(Instant time);

    /** A version with no rows, whose commit creates the table. */
    TableVersion unborn(List<DataType.Field> columns, List<String> partitionBy);

    /** Comes before the first file of an {@link #unborn} table, so that nobody takes its files for a plain folder. */
    void reserve();

    /** Undoes {@link #reserve}, if nothing else is there. */
    void release();
}
