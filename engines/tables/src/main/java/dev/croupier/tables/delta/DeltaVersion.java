package dev.croupier.tables.delta;

import dev.croupier.commit.PublishedOutput;
import dev.croupier.crd.OutputMode;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import dev.croupier.tables.model.Change;
import dev.croupier.tables.model.Deletes;
import dev.croupier.tables.model.LiveFile;
import dev.croupier.tables.model.TableField;
import dev.croupier.tables.model.TableSchema;
import dev.croupier.tables.model.TableVersion;
import dev.croupier.tables.model.ValueFilter;
import dev.croupier.tables.model.WriteLayout;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A version of a Delta table, or a table that has none yet.
 *
 * @param keys the columns that it is partitioned by, in order
 */
record DeltaVersion(
        Optional<Snapshot> snapshot, StructType struct, TableSchema schema, List<TableField> keys, KernelEngine engine)
        implements TableVersion {

    static TableVersion of(Snapshot snapshot, KernelEngine engine) {
        return of(
                Optional.of(snapshot),
                snapshot.getSchema(),
                snapshot.getTableProperties(),
                snapshot.getPartitionColumnNames(),
                engine);
    }

    static TableVersion unborn(StructType struct, List<String> keys, KernelEngine engine) {
        return of(Optional.empty(), struct, Map.of(), keys, engine);
    }

    private static TableVersion of(
            Optional<Snapshot> snapshot,
            StructType struct,
            Map<String, String> properties,
            List<String> keys,
            KernelEngine engine) {
        TableSchema schema = DeltaSchemas.of(struct, properties);
        return new DeltaVersion(
                snapshot,
                struct,
                schema,
                keys.stream().map(key -> schema.find(key).orElseThrow()).toList(),
                engine);
    }

    @Override
    public long number() {
        return snapshot.map(Snapshot::getVersion).orElse(NONE);
    }

    @Override
    public Set<String> partitionedBy() {
        return keys.stream().map(TableField::name).collect(Collectors.toSet());
    }

    @Override
    public void visitFiles(BiConsumer<LiveFile, Function<TableField, Optional<Bounds>>> visitor) {
        visit(file -> {
            DeltaStatistics statistics = DeltaStatistics.parse(file.getStatsJson());
            visitor.accept(
                    new LiveFile(
                            locate(file),
                            file.getSize(),
                            statistics.rows(),
                            constants(file),
                            file
                                    .getDeletionVector()
                                    .filter(vector -> vector.getCardinality() > 0)
                                    .map(this::deletes)
                                    .stream()
                                    .toList()),
                    statistics::bounds);
        });
    }

    @Override
    public Set<Location> filesThatMayMatch(List<ValueFilter> filters) {
        Set<Location> files = new HashSet<>();
        visit(file -> {
            if (filters.stream().noneMatch(DeltaStatistics.parse(file.getStatsJson())::excludes)) {
                files.add(locate(file));
            }
        });
        return files;
    }

    @Override
    public WriteLayout layout(OutputMode mode) {
        return engine.call(() -> new DeltaWriter(this).layout(mode));
    }

    @Override
    public Optional<PublishedOutput> commitOf(String job) {
        return engine.call(() -> new DeltaWriter(this).commitOf(job));
    }

    @Override
    public boolean commit(Change change) {
        return engine.call(() -> new DeltaWriter(this).commit(change));
    }

    void visit(Consumer<AddFile> visitor) {
        snapshot.ifPresent(existing -> engine.call(() -> {
            try (CloseableIterator<Row> files = existing.getScanBuilder()
                    .build()
                    .getScanFiles(engine, true)
                    .flatMap(FilteredColumnarBatch::getRows)) {
                files.forEachRemaining(
                        row -> visitor.accept(new AddFile(row.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL))));
                return visitor;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
    }

    Location locate(AddFile file) {
        return engine.log().resolve(file.getPath());
    }

    /** An empty text is NULL, in any type. */
    Map<String, String> constants(AddFile file) {
        Map<String, @Nullable String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        given.putAll(VectorUtils.toJavaMap(file.getPartitionValues()));
        Map<String, String> constants = new HashMap<>();
        for (TableField key : keys) {
            String text = given.get(key.stored().name());
            if (key.scalar().equals("BLOB")) {
                throw JobFailure.invalidJob("it is partitioned by the bytes of " + key.name()
                        + ", which its writers spell in different ways");
            }
            constants.put(key.name(), text == null || text.isEmpty() ? "NULL" : Sql.literal(text));
        }
        return constants;
    }

    private Deletes deletes(DeletionVectorDescriptor vector) {
        if (vector.isInline()) {
            return new Deletes.InlineVector(Base64.getEncoder().encodeToString(vector.inlineData()));
        }
        return new Deletes.StoredVector(
                vector.getStorageType().equals(DeletionVectorDescriptor.PATH_DV_MARKER)
                        ? engine.log().resolve(vector.getPathOrInlineDv())
                        : engine.log().locate(vector.getAbsolutePath(LogFiles.ROOT)),
                vector.getOffset().orElse(0),
                vector.getSizeInBytes() + 2 * Integer.BYTES);
    }
}
