package dev.croupier.files.read;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.parquet.Extent;
import dev.croupier.files.parquet.Footer;
import dev.croupier.files.parquet.Objection;
import dev.croupier.files.parquet.SparseCopy;
import dev.croupier.files.parquet.Spread;
import dev.croupier.files.parquet.Values;
import dev.croupier.files.parquet.Widening;
import dev.croupier.files.read.SplitPlanner.Piece;
import dev.croupier.lineage.JobEnvironment;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The contents of Parquet files, as their footers tell them. */
final class ParquetContents implements FileContents {
    private static final Logger LOG = LoggerFactory.getLogger(ParquetContents.class);

    /** A column of the files so far, and the one that last set its type. */
    private record Found(Column column, String path) {}

    /** What is kept of one file's footer. */
    private record Summary(Schema schema, Extent extent, List<Objection> objections) {}

    private final SplitPlanner splits;
    private final Declared declared;
    private final List<InputFile> inputs;
    private final List<Summary> summaries = new ArrayList<>();
    private final Map<String, Found> found = new LinkedHashMap<>();
    private final Schema schema;

    /** DuckDB skips the row groups of such a file by itself, and there is no task to be saved. */
    private final boolean isOneLocalFile;

    ParquetContents(
            List<InputFile> files,
            Declared declared,
            Schema inPaths,
            SplitPlanner splits,
            JobEnvironment environment,
            Session session) {
        this.splits = splits;
        this.declared = declared;
        inputs = files;
        isOneLocalFile =
                files.size() == 1 && files.get(0).local(environment.storages()).isPresent();
        Map<Schema, Schema> distinctSchemas = new HashMap<>();
        String prefix = "footer-" + UUID.randomUUID() + "-";
        Prefetch.<Optional<SparseCopy>>inOrder(
                files.size(),
                index -> Optional.of(files.get(index))
                        .filter(file -> file.size() > 0)
                        .map(file -> new SparseCopy(
                                file.bytes(environment.storages()),
                                environment.scratch().resolve(prefix + index))),
                (copy, index) -> {
                    InputFile file = files.get(index);
                    Summary summary =
                            copy.map(footer -> read(file, footer, session)).orElseGet(() -> empty(file));
                    Schema own = distinctSchemas.computeIfAbsent(summary.schema(), first -> first);
                    summaries.add(new Summary(own, summary.extent(), summary.objections()));
                    for (Column column : own.columns()) {
                        boolean settled = !declared.more()
                                || declared.typeOf(column.name()).isPresent()
                                || inPaths.find(column.name()).isPresent();
                        add(new Found(column, file.path()), settled, session);
                    }
                });
        List<String> names =
                found.values().stream().map(one -> one.column().name()).toList();
        schema = new Schema(declared.select(names).stream()
                .map(name -> new Column(name, type(name, names)))
                .toList());
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public boolean hasColumn(String name) {
        return found.containsKey(Sql.fold(name));
    }

    @Override
    public boolean hasRows(int file) {
        return summaries.get(file).extent().rows() > 0;
    }

    @Override
    public TableStatistics statistics() {
        Map<String, Extent.Size> totals = new HashMap<>();
        double rows = 0;
        for (Summary summary : summaries) {
            rows += (double) summary.extent().rows();
            for (int i = 0;
                    summary.extent().rows() > 0
                            && i < summary.schema().columns().size();
                    i++) {
                totals.merge(
                        Sql.fold(summary.schema().columns().get(i).name()),
                        summary.extent().columns().get(i),
                        Extent.Size::and);
            }
        }
        Map<String, ColumnStatistics> columns = new HashMap<>();
        Set<String> pruning = new HashSet<>();
        for (String name : schema.names()) {
            Extent.Size size = totals.get(Sql.fold(name));
            if (size != null) {
                Spread spread = size.spread();
                columns.put(
                        name,
                        new ColumnStatistics(
                                size.decodedBytes() / rows, spread.values(rows), spread.least(), spread.greatest()));
                if (spread.isClustered() && !isOneLocalFile) {
                    pruning.add(name);
                }
            }
        }
        return new TableStatistics(rows, columns, pruning, true);
    }

    @Override
    public Scan scan(ScanColumns projection, List<Integer> files, List<Condition.Bounds> bounds) {
        List<Piece<ParquetScan.Input>> pieces = new ArrayList<>();
        for (int file : files) {
            Summary summary = summaries.get(file);
            Extent extent = summary.extent();
            Set<Integer> needed = ParquetScan.needed(projection, summary.schema());
            checkObjections(inputs.get(file), summary, needed);
            if (extent.rows() > 0
                    && ParquetScan.excludes(
                            bounds,
                            projection,
                            summary.schema(),
                            column -> extent.columns().get(column).spread())) {
                continue;
            }
            ParquetScan.Input input = new ParquetScan.Input(inputs.get(file), summary.schema());
            long bytesInARow = extent.bytesInARow(needed);
            long start = 0;
            for (long end : extent.groupEnds()) {
                pieces.add(new Piece<>(new Slice<>(input, start, end), (end - start) * bytesInARow));
                start = end;
            }
        }
        long bytes = pieces.stream().mapToLong(Piece::bytes).sum();
        return new ParquetScan(
                projection, declared.schema(), bounds, splits.assign(pieces, splits.count(bytes, files.size())), bytes);
    }

    private void checkObjections(InputFile file, Summary summary, Set<Integer> needed) {
        for (Objection objection : summary.objections()) {
            String name = summary.schema().columns().get(objection.column()).name();
            if (needed.contains(objection.column())
                    && declared.typeOf(name).filter(objection::isWaivedBy).isEmpty()) {
                throw JobFailure.badData(file.path() + ": column '" + name + "' " + objection.complaint());
            }
        }
    }

    /** Takes note of a column, whose type does not matter if it is {@code settled} elsewhere. */
    private void add(Found next, boolean settled, Session session) {
        Column column = next.column();
        Found before = found.putIfAbsent(Sql.fold(column.name()), next);
        if (before == null || settled) {
            return;
        }
        String type = Widening.of(before.column().type(), column.type(), session)
                .orElseThrow(() -> JobFailure.badData("column '" + column.name() + "' is " + column.type() + " in "
                        + next.path() + ", but " + before.column().type() + " in " + before.path()
                        + ". Declare in columns the type to read both as"));
        if (!type.equals(before.column().type())) {
            found.put(
                    Sql.fold(column.name()),
                    new Found(new Column(before.column().name(), type), next.path()));
        }
    }

    private String type(String name, List<String> names) {
        if (!hasColumn(name) && !found.isEmpty()) {
            throw JobFailure.invalidJob("columns names '" + name + "', but the files have only " + names);
        }
        String type = declared.typeOf(name)
                .orElseGet(() -> Objects.requireNonNull(found.get(Sql.fold(name)))
                        .column()
                        .type());
        return type.equals(Widening.UNTYPED) ? "INTEGER" : type;
    }

    private static Summary read(InputFile file, SparseCopy copy, Session session) {
        try {
            Footer footer = copy.footer();
            Schema schema = describe(new Values(footer, copy.path()), session);
            Uncheck.run(() -> Files.delete(copy.path()));
            return new Summary(schema, Extent.of(footer), Objection.to(footer, schema));
        } catch (SqlFailure e) {
            throw ParquetRows.blame(file.stored(), copy.path(), e).orElseThrow(() -> e);
        }
    }

    /** The columns by DuckDB's names, and with the types that they have as their writer meant them. */
    private static Schema describe(Values values, Session session) {
        Schema stored = session.describe("SELECT * FROM " + values.table());
        List<Integer> indexes =
                IntStream.range(0, stored.columns().size()).boxed().toList();
        if (indexes.stream().noneMatch(values::holdsTimes)) {
            return stored;
        }
        String items = Sql.list(
                indexes,
                index -> values.column(index, "", complaint -> "NULL") + " AS "
                        + stored.columns().get(index).identifier());
        return session.describe("SELECT " + items + values.from());
    }

    private static Summary empty(InputFile file) {
        LOG.warn("{} has no bytes, and so no rows", file.path());
        return new Summary(new Schema(List.of()), Extent.EMPTY, List.of());
    }
}
