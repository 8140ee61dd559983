package dev.croupier.files.read;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import dev.croupier.files.ReadSpec;
import dev.croupier.files.csv.dialect.Author;
import dev.croupier.files.rows.Survey;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lines.Compression;
import dev.croupier.storage.Location;
import dev.croupier.storage.StoredFile;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A {@code read} step in the driver: its files, listed once, and the one schema that all its tasks use. */
public final class Source {
    /** Stands in for the columns of an input that is rightly empty, since SQL has no table without any. */
    public static final String NO_COLUMN = "(no columns)";

    /** The columns of the rows that a read sets aside. */
    public static final Schema REJECTS = RejectScan.SCHEMA;

    private final ReadSpec step;
    private final Listing listing;
    private final ReadOptions options;
    private final PathColumns pathColumns;
    private final FileContents contents;
    private final Authors authors;
    private Schema inFiles;

    /**
     * Lists the files, checks the options and settles the schema.
     *
     * @throws JobFailure which does not name the step
     */
    public Source(
            ReadSpec step,
            Function<List<String>, List<List<StoredFile>>> lister,
            JobEnvironment environment,
            Session session) {
        this.step = step;
        listing = Listing.of(step, lister);
        authors = new Authors(environment.storages());
        options = new ReadOptions(step, listing.format(step), listing.paths(), authors);
        options.spellings().check(session);
        Declared declared = Declared.parse(step.columns(), session);
        pathColumns = new PathColumns(listing.paths(), step.filenameColumn(), declared, options.spellings(), session);
        Schema inPaths = pathColumns.schema();
        List<InputFile> files = IntStream.range(0, listing.files().size())
                .mapToObj(index -> new InputFile(listing.files().get(index), pathColumns.literalsOf(index)))
                .toList();
        files.forEach(this::checkNotCutToNothing);
        SplitPlanner splits = new SplitPlanner(step.minPartitions(), environment.taskSlots(), environment.taskMemory());
        Declared rest = declared.without(inPaths);
        contents = options.format() == Format.PARQUET
                ? new ParquetContents(files, rest, inPaths, splits, environment, session)
                : new RowContents(
                        files,
                        options,
                        rest,
                        options.written().without(inPaths),
                        splits,
                        environment.storages(),
                        session);
        inPaths.names().stream().filter(contents::hasColumn).forEach(this::checkHidesNothing);
        inFiles = columnsInFiles();
    }

    /** The columns in the files of an output, if they have any. The files do not become an input of the job. */
    public static Schema columnsOf(ReadSpec step, JobEnvironment environment, Session session) {
        return new Source(
                        step,
                        paths ->
                                paths.stream().map(environment.storages()::find).toList(),
                        environment,
                        session)
                .contents.schema();
    }

    public Schema schema() {
        return projection(Set.of()).schema();
    }

    public TableStatistics statistics() {
        TableStatistics ofFiles = contents.statistics();
        Map<String, ColumnStatistics> columns = new HashMap<>(ofFiles.columns());
        columns.putAll(pathColumns.statistics());
        Set<String> pruning = new HashSet<>(ofFiles.pruning());
        pathColumns.statistics().forEach((name, known) -> {
            if (known.distinct() > 1) {
                pruning.add(name);
            }
        });
        return new TableStatistics(ofFiles.rows(), columns, pruning, ofFiles.columnar());
    }

    /** The files and folders that the step reads. */
    public List<Location> locations() {
        return listing.locations();
    }

    /**
     * Reads the files and the row groups that the conditions do not rule out.
     *
     * @throws JobFailure if the files leave it unclear how a needed column is to be read
     */
    public Scan scan(Session session, Set<String> neededColumns, List<Condition> conditions) {
        return contents.scan(
                projection(neededColumns),
                pathColumns.prune(conditions, session),
                conditions.stream()
                        .flatMap(condition -> condition.bounds().stream())
                        .toList());
    }

    /** Why some of these columns cannot be read as the step stands, and what to set. */
    public Optional<String> doubts(Set<String> needed) {
        if (contents.schema().columns().isEmpty() && needed.contains(NO_COLUMN)) {
            return Optional.of(String.join(", ", listing.patterns())
                    + " is empty, so its columns are not known. Declare them in columns");
        }
        return contents.doubts(needed);
    }

    /** Whether the schema comes from the first rows, and a later row may call for another. */
    public boolean isProvisional() {
        return contents instanceof RowContents rows && rows.isProvisional();
    }

    /** Whether a later row may have a key that the first lack. */
    public boolean mayLackColumns() {
        return contents instanceof RowContents rows && rows.mayLackColumns();
    }

    /** Whether a column is VARCHAR only because the first rows have no value in it. */
    public boolean mayLackTypes() {
        return contents instanceof RowContents rows && rows.mayLackTypes();
    }

    /** The tasks that survey a provisional source: the files that any of its uses, given by their conditions, opens. */
    public SurveyCode survey(Session session, List<List<Condition>> uses) {
        return ((RowContents) contents)
                .survey(uses.stream()
                        .flatMap(conditions -> pathColumns.prune(conditions, session).stream())
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** Settles the schema by the results of a {@link #survey}. It must not have been used yet. */
    public void learn(List<Survey> findings, Session session) {
        ((RowContents) contents).learn(findings, session);
        pathColumns.schema().names().stream().filter(contents::hasColumn).forEach(this::checkHidesNothing);
        inFiles = columnsInFiles();
    }

    public Optional<ReadSpec.Rejects> rejects() {
        return step.badRows();
    }

    /** The {@link #rejects} in the files that the conditions do not rule out. */
    public Scan scanRejects(Session session, List<Condition> conditions) {
        return contents.rejects(pathColumns.prune(conditions, session)).orElseThrow();
    }

    private ScanColumns projection(Set<String> needed) {
        List<String> names = inFiles.names().stream()
                .filter(name ->
                        needed.contains(name) && contents.schema().find(name).isPresent())
                .toList();
        return new ScanColumns(inFiles, pathColumns.schema(), names);
    }

    /** Parquet, gzip and zstd have bytes even with no rows, so a file with none is what a failed copy left. */
    private void checkNotCutToNothing(InputFile file) {
        boolean framed = options.format() == Format.PARQUET || options.compression(file.path()) != Compression.NONE;
        if (framed && file.size() == 0 && !step.allowEmpty()) {
            throw JobFailure.badData(
                    file.path() + " is cut short: it has no bytes. Replace it, or set allowEmpty to pass over it");
        }
    }

    /** A folder's value takes the place of a column of the same name, so each file with rows must have one. */
    private void checkHidesNothing(String name) {
        if (step.filenameColumn().equals(Optional.of(name))) {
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
        if (!step.allowEmpty() && listing.paths().stream().anyMatch(path -> authors.of(path) == Author.ANYONE)) {
            throw JobFailure.badData(listing.paths().get(0) + " is empty, so its columns are not known."
                    + " If that is to be expected, declare them in columns");
        }
        return new Schema(List.of(new Column(NO_COLUMN, "VARCHAR")));
    }
}
