package dev.croupier.tables.iceberg;

import java.util.Optional;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;

/** What knows the current metadata of one table, and swaps it. */
interface Home {
    /** Looks afresh. Empty if there is no table. */
    Optional<TableOperations> load();

    /** Each call for one table gives it the same folder. */
    Transaction create(Schema schema, PartitionSpec spec);

    /** Refuses a table that may only be read from here, given the folder that it records. */
    default void checkWritable(String location) {}

    /** Does what follows a commit, and what a driver that died may have left undone. */
    default void settle() {}

    /** See {@link dev.croupier.tables.model.TableLog#reserve}. */
    default void reserve() {}

    default void release() {}
}
