package dev.croupier.files.read;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Nesting;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.parquet.Checksums;
import dev.croupier.files.parquet.Footer;
import dev.croupier.files.parquet.SparseCopy;
import dev.croupier.files.parquet.Spread;
import dev.croupier.files.parquet.Unreadable;
import dev.croupier.files.parquet.Values;
import dev.croupier.files.parquet.Widening;
import dev.croupier.files.values.Example;
import dev.croupier.files.values.Scalar;
import dev.croupier.files.values.Spellings;
import dev.croupier.lineage.TaskContext;
import dev.croupier.storage.Storages;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Has DuckDB read runs of row groups, each file with its own columns, which are then matched by name and cast. */
record ParquetScan(
        ScanColumns projection,
        Schema declared,
        List<Condition.Bounds> bounds,
        List<List<Slice<Input>>> slices,
        long bytes)
        implements Scan {
    private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[]");
    private static final Set<SqlFailure.Kind> NOT_THE_FILES_FAULT =
            Set.of(SqlFailure.Kind.OUT_OF_MEMORY, SqlFailure.Kind.ABORTED);
    private static final String MISFIT = "misfit in ";

    /**
     * A file, and the columns and rows that it has.
     *
     * @param neededBytes what the needed columns take in the file
     */
    record Input(InputFile file, Schema schema, long rows, long neededBytes) implements Serializable {}

    /** A slice, where DuckDB reads it, and how. */
    private record Branch(InputFile file, Path path, String query) {}

    /** The failure of a file, if it is why DuckDB could not read {@code local}. */
    static Optional<JobFailure> blame(InputFile file, Path local, SqlFailure failure) {
        String cause = String.valueOf(failure.getMessage()).replace(local.toString(), file.path());
        return NOT_THE_FILES_FAULT.contains(failure.kind())
                ? Optional.empty()
                : Optional.of(Unreadable.undecoded(file.path(), cause));
    }

    /** The indexes of the needed columns among those of a file. */
    static Set<Integer> needed(ScanColumns projection, Schema inFile) {
        Set<String> names = projection.needed().stream().map(Sql::fold).collect(Collectors.toSet());
        return IntStream.range(0, inFile.columns().size())
                .filter(index ->
                        names.contains(Sql.fold(inFile.columns().get(index).name())))
                .boxed()
                .collect(Collectors.toSet());
    }

    /** Whether some bounds rule out all rows whose columns, by their index in the file, are spread so. */
    static boolean excludes(
            List<Condition.Bounds> bounds, ScanColumns projection, Schema inFile, IntFunction<Spread> spreads) {
        return bounds.stream()
                .anyMatch(wanted -> inFile.find(wanted.column())
                        .filter(stored -> projection
                                .inFiles()
                                .find(wanted.column())
                                .filter(own -> own.type().equals(stored.type()))
                                .isPresent())
                        .filter(stored ->
                                wanted.exclude(spreads.apply(inFile.columns().indexOf(stored))))
                        .isPresent());
    }

    @Override
    public OpenScan open(int partition, TaskContext task, Session session, Path folder) {
        List<Branch> branches = new ArrayList<>();
        int opened = 0;
        for (Slice<Input> slice : slices.get(partition)) {
            slice.file().file().checkUnchanged(task.storages());
            branches.addAll(open(slice, folder.resolve(opened++ + ".parquet"), task, session));
        }
        return new Open(projection.schema(), branches, task.storages(), session);
    }

    /** Reads the file itself if DuckDB can, where and as it is, and otherwise a copy of the chunks that are needed. */
    private List<Branch> open(Slice<Input> slice, Path copyPath, TaskContext task, Session session) {
        InputFile file = slice.file().file();
        long rows = slice.end() - slice.start();
        Optional<Path> local = file.local(task.storages())
                .filter(path -> !GLOB_CHARACTER.matcher(path.toString()).find());
        if (local.isPresent()) {
            Footer footer = Footer.read(local.get(), file.path());
            if (!footer.misleads()) {
                double share = (double) rows / slice.file().rows();
                task.metrics().addRead(rows, Math.round(share * slice.file().neededBytes()));
                return List.of(branch(slice, footer, local.get(), session));
            }
        }
        SparseCopy copy = new SparseCopy(file.bytes(task.storages()), copyPath);
        Footer footer = copy.footer();
        List<Slice<Input>> wanted = withinBounds(slice, footer);
        if (!wanted.isEmpty()) {
            copy.fetchAllBut(chunks(slice.file(), wanted, footer, false));
        }
        task.metrics()
                .addRead(
                        wanted.stream()
                                .mapToLong(run -> run.end() - run.start())
                                .sum(),
                        copy.fetchedBytes());
        return wanted.stream()
                .map(run -> branch(run, footer, copyPath, session))
                .toList();
    }

    /** The runs of a slice's row groups that may hold a wanted row. */
    private List<Slice<Input>> withinBounds(Slice<Input> slice, Footer footer) {
        Map<Integer, List<Spread>> spreads = new HashMap<>();
        List<Footer.RowGroup> groups = footer.rowGroups();
        List<Slice<Input>> runs = new ArrayList<>();
        for (int i = 0; i < groups.size(); i++) {
            Footer.RowGroup group = groups.get(i);
            int index = i;
            IntFunction<Spread> spread =
                    column -> spreads.computeIfAbsent(column, same -> Spread.ofRowGroups(footer, column))
                            .get(index);
            if (holds(slice, group)
                    && !excludes(bounds, projection, slice.file().schema(), spread)) {
                boolean follows = !runs.isEmpty() && runs.get(runs.size() - 1).end() == group.start();
                runs.add(new Slice<>(
                        slice.file(), follows ? runs.remove(runs.size() - 1).start() : group.start(), group.end()));
            }
        }
        return runs;
    }

    private static boolean holds(Slice<Input> slice, Footer.RowGroup group) {
        return group.start() >= slice.start() && group.start() < slice.end();
    }

    /** The chunks that some slices of a file read, or all the others. */
    private List<Footer.Chunk> chunks(Input file, List<Slice<Input>> runs, Footer footer, boolean read) {
        Set<Integer> needed = needed(projection, file.schema());
        List<Footer.Chunk> chunks = new ArrayList<>();
        for (Footer.RowGroup group : footer.rowGroups()) {
            boolean own = runs.stream().anyMatch(run -> holds(run, group));
            group.chunks().stream()
                    .filter(chunk -> (own && needed.contains(chunk.column())) == read)
                    .forEach(chunks::add);
        }
        return chunks;
    }

    private Branch branch(Slice<Input> slice, Footer footer, Path path, Session session) {
        Checksums.verify(path, footer, chunks(slice.file(), List.of(slice), footer, true));
        Input input = slice.file();
        Values values = new Values(footer, path);
        String items = projection.selectList(
                column -> input.schema()
                        .find(column.name())
                        .map(stored -> read(input, values, stored, column, session))
                        .orElse("NULL"),
                input.file().pathValues()::get);
        return new Branch(input.file(), path, "SELECT " + items + values.from() + rowRange(slice));
    }

    /** A bound costs a comparison for each row, and makes DuckDB guess at how many there are. */
    private static String rowRange(Slice<Input> slice) {
        StringJoiner tests = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        if (slice.start() > 0) {
            tests.add("file.file_row_number >= " + slice.start());
        }
        if (slice.end() < slice.file().rows()) {
            tests.add("file.file_row_number < " + slice.end());
        }
        return tests.toString();
    }

    /** The SQL of a stored column in the job's type. */
    private String read(Input input, Values values, Column stored, Column column, Session session) {
        int index = input.schema().columns().indexOf(stored);
        String value = values.column(
                index,
                column.type(),
                complaint -> misfit(input, Sql.literal("column '" + column.name() + "' " + complaint)));
        String type = values.holdsTimes(index) && !stored.type().equals(column.type())
                ? session.describe("SELECT " + value + values.from())
                        .columns()
                        .get(0)
                        .type()
                : stored.type();
        return convert(input, value, type, column, session);
    }

    /** The SQL of a value in the column's type, which fails if the cast would change it. */
    private String convert(Input input, String value, String type, Column column, Session session) {
        boolean isDeclared = declared.find(column.name()).isPresent();
        boolean askedToRound = isDeclared && Widening.isFloating(column.type()) && !type.equals("VARCHAR");
        // A geometry has the same bytes whatever it is read as.
        boolean askedToRelabel = isDeclared && type.contains("GEOMETRY");
        if (type.equals(column.type())
                || type.equals(Widening.UNTYPED)
                || column.type().equals("VARCHAR")
                || askedToRound
                || askedToRelabel) {
            return value;
        }
        String checked = column.type().contains("VARIANT") ? Nesting.checked(value) : value;
        String converted = "TRY_CAST(" + checked + " AS " + column.type() + ")";
        String fits = "TRY_CAST(" + converted + " AS " + type + ") IS NOT DISTINCT FROM " + value;
        if (type.equals("VARCHAR") && Spellings.PLAIN.declared(column.type(), session) instanceof Scalar scalar) {
            converted = scalar.value(value);
            fits = scalar.fits(value);
        }
        String complaint = "'the value ''' || left(CAST(" + value + " AS VARCHAR), " + Example.SHOWN_LENGTH + ") || "
                + Sql.literal("' in column '" + column.name() + "' does not fit " + column.type()
                        + ". Give the column a type that holds it in columns");
        return "CASE WHEN " + fits + " THEN " + converted + " ELSE " + misfit(input, complaint) + " END";
    }

    /** SQL that fails at the current row, given that of a complaint. */
    private static String misfit(Input input, String complaint) {
        return "error(" + Sql.literal(MISFIT + input.file().path() + ", row ")
                + " || (file.file_row_number + 1) || ': ' || " + complaint + ")";
    }

    private record Open(Schema schema, List<Branch> branches, Storages storages, Session session) implements OpenScan {
        @Override
        public String query() {
            return branches.isEmpty()
                    ? schema.emptyQuery()
                    : branches.stream()
                            .map(Branch::query)
                            .collect(Collectors.joining(" UNION ALL ", "SELECT * FROM (", ")"));
        }

        @Override
        public List<FileRows> files() {
            return branches.stream()
                    .map(branch -> new FileRows(branch.file().path(), branch.query()))
                    .toList();
        }

        /** DuckDB seldom says which file it found damaged, so each is read again by itself. */
        @Override
        public Optional<JobFailure> explain(SqlFailure failure) {
            if (NOT_THE_FILES_FAULT.contains(failure.kind())) {
                return Optional.empty();
            }
            try {
                close();
            } catch (JobFailure changed) {
                return Optional.of(changed);
            }
            return branches.stream().flatMap(branch -> check(branch).stream()).findFirst();
        }

        @Override
        public void close() {
            branches.forEach(branch -> branch.file().checkUnchanged(storages));
        }

        private Optional<JobFailure> check(Branch branch) {
            try {
                session.execute("SELECT max(hash(COLUMNS(*))) FROM (" + branch.query() + ")");
                return Optional.empty();
            } catch (SqlFailure e) {
                String message = String.valueOf(e.getMessage());
                int misfit = message.indexOf(MISFIT + branch.file().path());
                if (misfit >= 0) {
                    return Optional.of(JobFailure.badData(message.substring(misfit + MISFIT.length())));
                }
                return e.kind() == SqlFailure.Kind.CONVERSION
                        ? Optional.of(
                                JobFailure.badData(message).at(branch.file().path()))
                        : blame(branch.file(), branch.path(), e);
            }
        }
    }
}
