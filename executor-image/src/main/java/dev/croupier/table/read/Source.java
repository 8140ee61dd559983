package dev.croupier.table.read;

import dev.croupier.crd.FileFormat;
import dev.croupier.crd.Limits;
import dev.croupier.crd.ReadStep;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lines.Compression;
import dev.croupier.storage.Location;
import dev.croupier.table.sql.Column;
import dev.croupier.table.sql.Schema;
import dev.croupier.table.sql.Session;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A {@code read} step in the driver: its files, listed once, and the one schema that all its tasks use. */
public final class Source {
    /** Stands in for the columns of an input that is rightly empty, since SQL has no table without any. */
    private static final Schema NO_COLUMNS = new Schema(List.of(new Column("column0", "VARCHAR")));

    /** The rows that the step sets aside, where they go, and how many there may be. */
    public record Rejects(String path, long max) {
        public Schema schema() {
            return RejectScan.SCHEMA;
        }
    }

    private final ReadStep step;
    private final Listing listing;
    private final ReadOptions options;
    private final PathColumns pathColumns;
    private final Contents contents;
    private final Schema inFiles;

    private Source(ReadStep step, JobEnvironment environment, Session session) {
        this.step = step;
        int minPartitions = Objects.requireNonNullElse(step.minPartitions(), 1);
        if (minPartitions < 1 || minPartitions > Limits.MAX_PARTITIONS) {
            throw JobFailure.invalidJob("minPartitions must be from 1 to " + Limits.MAX_PARTITIONS);
        }
        listing = Listing.of(step, environment.storages());
        options = new ReadOptions(step, listing.format(step), listing.paths());
        options.spellings().check(session);
        Declared declared = Declared.parse(Objects.requireNonNullElse(step.columns(), List.of()), session);
        pathColumns = new PathColumns(
                listing.paths(), Optional.ofNullable(step.filenameColumn()), declared, options.spellings(), session);
        Schema inPaths = pathColumns.schema();
        List<InputFile> files = IntStream.range(0, listing.files().size())
                .mapToObj(index -> new InputFile(listing.files().get(index), pathColumns.literalsOf(index)))
                .toList();
        files.forEach(this::checkNotCutToNothing);
        Partitioning partitioning = new Partitioning(minPartitions, environment.taskSlots(), environment.taskMemory());
        Declared rest = declared.without(inPaths);
        contents = options.format() == FileFormat.PARQUET
                ? new ParquetContents(files, rest, inPaths, partitioning, environment, session)
                : new RowContents(files, options, rest, partitioning, environment.storages(), session);
        inPaths.names().stream().filter(contents::hasColumn).forEach(this::checkHidesNothing);
        inFiles = columnsInFiles();
    }

    /**
     * Lists the files, checks the options and settles the schema.
     *
     * @throws JobFailure which does not name the step
     */
    public static Source open(ReadStep step, JobEnvironment environment, Session session) {
        return new Source(step, environment, session);
    }

    public Schema schema() {
        return projection(Set.of()).schema();
    }

    /** The files and folders that the step reads. */
    public List<Location> locations() {
        return listing.locations();
    }

    /**
     * Reads the files that the conditions do not rule out by their paths.
     *
     * @throws JobFailure if the files leave it unclear how a needed column is to be read
     */
    public Scan scan(Session session, Set<String> neededColumns, List<Condition> conditions) {
        return contents.scan(projection(neededColumns), pathColumns.prune(conditions, session));
    }

    public Optional<Rejects> rejects() {
        return options.maxBadRows()
                .map(max -> new Rejects(
                        Objects.requireNonNull(
                                Objects.requireNonNull(step.badRows()).path()),
                        max));
    }

    /** The {@link #rejects} in the files that the conditions do not rule out. */
    public Scan scanRejects(Session session, List<Condition> conditions) {
        return contents.rejects(pathColumns.prune(conditions, session)).orElseThrow();
    }

    private Projection projection(Set<String> needed) {
        List<String> names = inFiles.names().stream()
                .filter(name ->
                        needed.contains(name) && contents.schema().find(name).isPresent())
                .toList();
        return new Projection(inFiles, pathColumns.schema(), names);
    }

    /** Parquet, gzip and zstd have bytes even with no rows, so a file with none is what a failed copy left. */
    private void checkNotCutToNothing(InputFile file) {
        boolean framed = options.format() == FileFormat.PARQUET || options.compression(file.path()) != Compression.NONE;
        if (framed && file.size() == 0 && !Boolean.TRUE.equals(step.allowEmpty())) {
            throw JobFailure.badData(
                    file.path() + " is cut short: it has no bytes. Replace it, or set allowEmpty to pass over it");
        }
    }

    /** A folder's value takes the place of a column of the same name, so each file with rows must have one. */
    private void checkHidesNothing(String name) {
        if (name.equals(step.filenameColumn())) {
            throw PathColumns.nameTaken(name);
        }
        for (int file = 0; file < listing.files().size(); file++) {
            if (contents.hasRows(file) && !pathColumns.hasFolder(file, name)) {
                throw JobFailure.badData("'" + name + "' is a column inside files and a " + name + "=... folder, but "
                        + listing.paths().get(file) + " is in no such folder. Read it in a step of its own");
            }
        }
    }

    private Schema columnsInFiles() {
        List<Column> columns = contents.schema().columns().stream()
                .filter(column -> pathColumns.schema().find(column.name()).isEmpty())
                .toList();
        if (!contents.schema().columns().isEmpty()) {
            return new Schema(columns);
        }
        if (!Boolean.TRUE.equals(step.allowEmpty()) && !options.spellings().plainOnly()) {
            throw JobFailure.badData(listing.paths().get(0) + " is empty, so its columns are not known."
                    + " If that is to be expected, declare them in columns");
        }
        return NO_COLUMNS;
    }
}
