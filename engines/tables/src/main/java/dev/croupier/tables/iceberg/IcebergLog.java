package dev.croupier.tables.iceberg;

import dev.croupier.crd.FileFormat;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.write.DataType;
import dev.croupier.storage.Location;
import dev.croupier.tables.model.LibraryCalls;
import dev.croupier.tables.model.TableFiles;
import dev.croupier.tables.model.TableLog;
import dev.croupier.tables.model.TableVersion;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.jspecify.annotations.Nullable;

/** An Iceberg table, whose versions are the snapshots of its main branch. */
public final class IcebergLog implements TableLog {
    private final String name;
    private final Home home;
    private final StorageIO io;

    IcebergLog(String name, Home home, StorageIO io) {
        this.name = name;
        this.home = home;
        this.io = io;
    }

    /** Takes a table's folder, or one of its metadata files. */
    public static TableLog at(Location path, TableFiles files) {
        StorageIO io = new StorageIO(files);
        return new IcebergLog(path.toString(), new FolderHome(path, files, io), io);
    }

    static <T> T call(String table, Supplier<T> work) {
        return LibraryCalls.on(
                table,
                thrown -> thrown instanceof CommitStateUnknownException
                        || thrown instanceof ServiceFailureException
                        || thrown instanceof ServiceUnavailableException
                        || (thrown instanceof RESTException && thrown.getCause() instanceof IOException),
                work);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public FileFormat format() {
        return FileFormat.ICEBERG;
    }

    @Override
    public Optional<TableVersion> latest() {
        return call(name, () -> load().map(table -> version(table, table.currentSnapshot(), table.schema())));
    }

    @Override
    public TableVersion at(long version) {
        return at(version, (table, snapshot) -> table.schemas().getOrDefault(snapshot.schemaId(), table.schema()));
    }

    @Override
    public TableVersion pinnedAt(long version) {
        return at(version, (table, snapshot) -> table.schema());
    }

    private TableVersion at(long version, BiFunction<Table, Snapshot, Schema> schema) {
        return call(name, () -> {
            Table table = existing();
            Snapshot snapshot = table.snapshot(version);
            if (snapshot == null) {
                throw new JobFailure(
                        FailureReason.INPUT_NOT_FOUND, name + " has no snapshot " + version + ". It may have expired");
            }
            return version(table, snapshot, schema.apply(table, snapshot));
        });
    }

    @Override
    public long versionAt(Instant time) {
        return call(
                name,
                () -> existing().history().stream()
                        .filter(entry -> entry.timestampMillis() <= time.toEpochMilli())
                        .reduce((earlier, later) -> later)
                        .map(HistoryEntry::snapshotId)
                        .orElseThrow(() -> new JobFailure(
                                FailureReason.INPUT_NOT_FOUND, name + " has no snapshot as old as " + time)));
    }

    @Override
    public TableVersion unborn(List<DataType.Field> columns, List<String> partitionBy) {
        return call(name, () -> {
            Schema schema = IcebergSchemas.create(columns);
            Table staged = home.create(schema, IcebergPartitions.spec(schema, partitionBy))
                    .table();
            return new IcebergVersion(
                    name, staged, null, staged.schema(), io, new IcebergWriter(name, staged, true, home, io));
        });
    }

    @Override
    public void reserve() {
        home.reserve();
    }

    @Override
    public void release() {
        home.release();
    }

    private Optional<Table> load() {
        return home.load().map(operations -> {
            if (operations.current().properties().containsKey("encryption.key-id")) {
                throw JobFailure.invalidJob(name + " uses the table feature encryption, which Croupier does not know");
            }
            return new BaseTable(new FixedBase(operations), name, report -> {});
        });
    }

    private Table existing() {
        return load().orElseThrow(() -> new JobFailure(FailureReason.INPUT_NOT_FOUND, "there is no table " + name));
    }

    private TableVersion version(Table table, @Nullable Snapshot snapshot, Schema schema) {
        return new IcebergVersion(name, table, snapshot, schema, io, new IcebergWriter(name, table, false, home, io));
    }
}
