package dev.croupier.tables.read;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.files.read.ColumnStatistics;
import dev.croupier.files.read.Condition;
import dev.croupier.files.read.Scan;
import dev.croupier.files.read.Slice;
import dev.croupier.files.read.SplitPlanner;
import dev.croupier.files.read.SplitPlanner.Piece;
import dev.croupier.files.read.TableStatistics;
import dev.croupier.storage.Location;
import dev.croupier.tables.model.Deletes;
import dev.croupier.tables.model.LiveFile;
import dev.croupier.tables.model.TableSchema;
import dev.croupier.tables.model.TableVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A read of one version of a table, in the driver. It opens no data file: the log says all that a plan needs. */
public final class TableSource {
    /** The number of a row's file, by which {@link #locate} finds it. */
    public static final Column FILE_NUMBER = new Column(Schema.RESERVED_PREFIX + "file", "INTEGER");

    /** Row groups are not known, so a large file is cut at even rows, and this finely. */
    private static final int PIECES_IN_A_PARTITION = 16;

    private final Optional<TableVersion> version;
    private final TableSchema columns;
    private final Optional<Column> fileColumn;
    private final SplitPlanner splits;
    private final Session session;
    private final Schema schema;
    private final Map<List<Condition>, List<TableScan.Input>> pruned = new HashMap<>();
    private @Nullable Contents contents;

    private record Contents(List<LiveFile> files, TableStatistics statistics) {}

    /**
     * Takes the version, or nothing for no rows.
     *
     * @param fileColumn {@link #FILE_NUMBER}, or a column of text for the file's path
     */
    public TableSource(
            Optional<TableVersion> version,
            TableSchema columns,
            Optional<Column> fileColumn,
            SplitPlanner splits,
            Session session) {
        this.version = version;
        this.columns = columns;
        this.fileColumn = fileColumn;
        this.splits = splits;
        this.session = session;
        schema = new Schema(Stream.concat(columns.describe(session).columns().stream(), fileColumn.stream())
                .toList());
    }

    public Schema schema() {
        return schema;
    }

    public TableStatistics statistics() {
        return contents().statistics();
    }

    public Location locate(int fileNumber) {
        return contents().files().get(fileNumber).location();
    }

    /** Reads those of the files, by their numbers, that the conditions do not rule out. */
    public Scan scan(Set<String> needed, List<Condition> conditions, Predicate<Integer> wanted) {
        List<TableScan.Input> files = pruned.computeIfAbsent(conditions, this::prune).stream()
                .filter(file -> wanted.test(file.number()))
                .toList();
        double width = Math.max(
                1,
                needed.stream()
                        .flatMap(
                                name -> Stream.ofNullable(statistics().columns().get(name)))
                        .mapToDouble(ColumnStatistics::width)
                        .sum());
        long bytes = Math.round(width
                * files.stream()
                        .mapToDouble(file -> (double) FileTotals.rows(file.file()))
                        .sum());
        int partitions = splits.count(bytes, files.size());
        double pieceBytes = Math.max(1, (double) bytes / partitions / PIECES_IN_A_PARTITION);
        List<Piece<TableScan.Input>> pieces = new ArrayList<>();
        for (TableScan.Input file : files) {
            long rows = FileTotals.rows(file.file());
            long step = Math.max(FileTotals.SMALLEST_ROW_GROUP, Math.round(pieceBytes / width));
            for (long start = 0; start < rows; start += step) {
                long end = start + step < rows ? start + step : Long.MAX_VALUE;
                pieces.add(
                        new Piece<>(new Slice<>(file, start, end), Math.round(width * Math.min(step, rows - start))));
            }
        }
        return new TableScan(
                schema,
                columns.only(needed),
                fileColumn.orElse(null),
                conditions.stream()
                        .flatMap(condition -> condition.bounds().stream())
                        .toList(),
                splits.assign(pieces, partitions),
                bytes);
    }

    private List<TableScan.Input> prune(List<Condition> conditions) {
        List<LiveFile> files = contents().files();
        Predicate<LiveFile> mayMatch =
                files.isEmpty() ? file -> true : new FilePruning(version.orElseThrow(), session).of(conditions, files);
        return IntStream.range(0, files.size())
                .filter(number -> mayMatch.test(files.get(number)))
                .mapToObj(number -> new TableScan.Input(files.get(number), number))
                .toList();
    }

    /** The files are sorted, and share what is equal, so that a second driver makes the very same tasks. */
    private Contents contents() {
        if (contents == null) {
            List<LiveFile> files = new ArrayList<>();
            FileTotals totals = new FileTotals(columns.fields());
            Map<Map<String, String>, Map<String, String>> partitions = new HashMap<>();
            Map<Deletes, Deletes> deletes = new HashMap<>();
            version.ifPresent(snapshot -> snapshot.visitFiles((file, bounds) -> {
                totals.add(file, bounds);
                files.add(new LiveFile(
                        file.location(),
                        file.bytes(),
                        file.rows(),
                        partitions.computeIfAbsent(file.constants(), first -> new TreeMap<>(first)),
                        file.deletes().stream()
                                .map(each -> deletes.computeIfAbsent(each, first -> first))
                                .toList()));
            }));
            files.sort(Comparator.comparing(file -> file.location().toString()));
            contents = new Contents(
                    files,
                    totals.statistics(version.map(TableVersion::partitionedBy).orElse(Set.of()), partitions.keySet()));
        }
        return contents;
    }
}
