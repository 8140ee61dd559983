package dev.croupier.tables.iceberg;

import dev.croupier.commit.PublishedOutput;
import dev.croupier.crd.OutputMode;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.tables.model.Change;
import dev.croupier.tables.model.WriteLayout;
import dev.croupier.tables.model.WrittenFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Makes the next snapshot of a table, with the job's UID in its summary.
 *
 * @param creates whether the table is only staged
 */
record IcebergWriter(String name, Table table, boolean creates, Home home, StorageIO io) {
    private static final String JOB = "croupier.job";

    WriteLayout layout(OutputMode mode) {
        home.checkWritable(table.location());
        if (mode == OutputMode.OVERWRITE_PARTITIONS && table.specs().size() > 1) {
            checkOneSpec();
        }
        Map<String, String> defaults = new HashMap<>();
        for (Types.NestedField field :
                TypeUtil.indexById(table.schema().asStruct()).values()) {
            if (field.type().typeId() == Type.TypeID.FIXED || field.type().typeId() == Type.TypeID.UNKNOWN) {
                throw JobFailure.invalidJob("its column " + field.name() + " has the type " + field.type()
                        + ", which Croupier does not write");
            }
            if (field.writeDefault() != null) {
                if (table.schema().asStruct().field(field.fieldId()) == null) {
                    throw JobFailure.invalidJob(
                            "its nested field " + field.name() + " has a default value, which Croupier does not write");
                }
                defaults.put(field.name(), IcebergValues.sql(field.type(), field.writeDefault()));
            }
        }
        return new WriteLayout(io.locate(dataFolder()), IcebergPartitions.keys(table.spec()), false, defaults);
    }

    Optional<PublishedOutput> commitOf(String job) {
        Optional<Map<String, String>> own = StreamSupport.stream(
                        table.snapshots().spliterator(), false)
                .map(Snapshot::summary)
                .filter(summary -> summary != null && job.equals(summary.get(JOB)))
                .findFirst();
        own.ifPresent(found -> home.settle());
        return own.map(summary -> new PublishedOutput(
                name,
                Long.parseLong(summary.getOrDefault(SnapshotSummary.ADDED_RECORDS_PROP, "0")),
                Long.parseLong(summary.getOrDefault(SnapshotSummary.ADDED_FILES_PROP, "0")),
                Long.parseLong(summary.getOrDefault(SnapshotSummary.ADDED_FILE_SIZE_PROP, "0")),
                Optional.empty()));
    }

    boolean commit(Change change) {
        try {
            if (creates) {
                Transaction creation = home.create(table.schema(), table.spec());
                update(creation.table(), OutputMode.APPEND, change);
                creation.commitTransaction();
            } else {
                update(table, change.mode(), change);
            }
        } catch (FixedBase.Overtaken | CommitFailedException | AlreadyExistsException e) {
            return false;
        }
        home.settle();
        return true;
    }

    private void update(Table target, OutputMode mode, Change change) {
        List<DataFile> files =
                change.added().stream().map(file -> describe(target, file)).toList();
        SnapshotUpdate<?> update =
                switch (files.isEmpty() && mode == OutputMode.OVERWRITE_PARTITIONS ? OutputMode.APPEND : mode) {
                    case ERROR, APPEND -> {
                        AppendFiles append = target.newAppend();
                        files.forEach(append::appendFile);
                        yield append;
                    }
                    case OVERWRITE ->
                        adding(files, target.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue()));
                    case OVERWRITE_PARTITIONS -> {
                        ReplacePartitions replace = target.newReplacePartitions();
                        files.forEach(replace::addFile);
                        yield replace;
                    }
                    case MERGE -> {
                        OverwriteFiles overwrite = target.newOverwrite();
                        IcebergVersion.visit(target.newScan(), task -> {
                            if (change.removed().contains(io.locate(task.file().location()))) {
                                overwrite.deleteFile(task.file());
                            }
                        });
                        yield adding(files, overwrite);
                    }
                };
        update.set(JOB, change.job());
        update.commit();
    }

    private static OverwriteFiles adding(List<DataFile> files, OverwriteFiles overwrite) {
        files.forEach(overwrite::addFile);
        return overwrite;
    }

    /** The rows of a partition may also lie in files of an earlier spec, where they would stay. */
    private void checkOneSpec() {
        IcebergVersion.visit(table.newScan(), task -> {
            if (task.spec().specId() != table.spec().specId()) {
                throw new JobFailure(
                        FailureReason.OUTPUT_EXISTS,
                        "it has files from before its partitioning changed, whose rows overwritePartitions would not replace."
                                + " First have a job read it and overwrite it, or use merge");
            }
        });
    }

    private DataFile describe(Table target, WrittenFile file) {
        PartitionSpec spec = target.spec();
        PartitionData partition = new PartitionData(spec.partitionType());
        List<PartitionField> live = IcebergPartitions.live(spec);
        for (int i = 0; i < live.size(); i++) {
            int position = spec.fields().indexOf(live.get(i));
            String text = file.keys().get(i);
            partition.set(position, text == null ? null : IcebergValues.parse(partition.getType(position), text));
        }
        DataFiles.Builder described = DataFiles.builder(spec)
                .withPath(dataFolder() + "/" + file.path())
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(file.bytes())
                .withMetrics(IcebergMetrics.of(target, file));
        return (spec.isPartitioned() ? described.withPartition(partition) : described).build();
    }

    private String dataFolder() {
        return table.properties()
                .getOrDefault(TableProperties.WRITE_DATA_LOCATION, table.location() + "/data")
                .replaceFirst("/+$", "");
    }
}
