package dev.croupier.tables.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croupier.crd.FileFormat;
import dev.croupier.duckdb.Session;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.write.DataType;
import dev.croupier.files.write.FileLayout;
import dev.croupier.storage.Location;
import dev.croupier.tables.model.TableFiles;
import dev.croupier.tables.model.TableLog;
import dev.croupier.tables.model.TableVersion;
import io.delta.kernel.TableManager;
import io.delta.kernel.exceptions.TableNotFoundException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A Delta table. Whoever first creates the file of a version in its log has made that version. */
public final class DeltaLog implements TableLog {
    private static final Pattern COMMIT = Pattern.compile("\\d{20}\\.json");

    private final Location folder;
    private final TableFiles files;
    private final KernelEngine engine;

    public DeltaLog(Location folder, TableFiles files, Session session) {
        this.folder = folder;
        this.files = files;
        engine = new KernelEngine(new LogFiles(folder, files), session);
    }

    @Override
    public String name() {
        return engine.name();
    }

    @Override
    public FileFormat format() {
        return FileFormat.DELTA;
    }

    @Override
    public Optional<TableVersion> latest() {
        return engine.call(() -> {
            try {
                return Optional.of(
                        DeltaVersion.of(TableManager.loadSnapshot(LogFiles.ROOT).build(engine), engine));
            } catch (TableNotFoundException e) {
                return Optional.empty();
            }
        });
    }

    @Override
    public TableVersion at(long version) {
        return engine.call(() -> DeltaVersion.of(
                TableManager.loadSnapshot(LogFiles.ROOT).atVersion(version).build(engine), engine));
    }

    /** By the time that each commit gives itself, which unlike that of its file stays when a table is copied. */
    @Override
    public long versionAt(Instant time) {
        List<Long> versions =
                files.storages().of(folder).list(folder.child("_delta_log"), COMMIT.asMatchPredicate()).stream()
                        .map(file -> Long.valueOf(file.location().name().substring(0, 20)))
                        .sorted()
                        .toList();
        int low = 0;
        int high = versions.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (timeOf(versions.get(middle)) <= time.toEpochMilli()) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        if (low == 0) {
            throw new JobFailure(FailureReason.INPUT_NOT_FOUND, name() + " has no version as old as " + time);
        }
        return versions.get(low - 1);
    }

    @Override
    public TableVersion unborn(List<DataType.Field> columns, List<String> partitionBy) {
        files.checkFree(folder, marker());
        List<String> names = columns.stream().map(DataType.Field::name).toList();
        return engine.call(() -> DeltaVersion.unborn(
                DeltaSchemas.create(columns, ""),
                partitionBy.stream()
                        .map(name -> FileLayout.column(names, "partitionBy", name))
                        .toList(),
                engine));
    }

    @Override
    public void reserve() {
        files.reserve(marker(), new byte[0]);
    }

    @Override
    public void release() {
        files.release(folder, marker());
    }

    private Location marker() {
        return engine.log().marker();
    }

    private long timeOf(long version) {
        return engine.log().actions(version, "commitInfo").stream()
                .map(info -> info.has("inCommitTimestamp") ? info.get("inCommitTimestamp") : info.path("timestamp"))
                .filter(JsonNode::isNumber)
                .findFirst()
                .orElseThrow(() -> JobFailure.badData(
                        "version " + version + " of " + name() + " does not say when it was made. Give asOf a version"))
                .asLong();
    }
}
