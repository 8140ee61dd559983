package dev.croupier.table.read;

import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.TaskContext;
import dev.croupier.storage.Storages;
import dev.croupier.table.read.parquet.Footer;
import dev.croupier.table.read.parquet.SparseCopy;
import dev.croupier.table.read.parquet.Widening;
import dev.croupier.table.read.values.Example;
import dev.croupier.table.read.values.Scalar;
import dev.croupier.table.read.values.Spellings;
import dev.croupier.table.sql.Column;
import dev.croupier.table.sql.Schema;
import dev.croupier.table.sql.Session;
import dev.croupier.table.sql.Sql;
import dev.croupier.table.sql.SqlFailure;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Has DuckDB read runs of row groups, each file with its own columns, which are then matched by name and cast. */
record ParquetScan(Projection projection, Schema declared, List<List<Slice<Input>>> slices, long bytes)
        implements Scan {
    private static final Pattern GLOB_CHARACTER = Pattern.compile("[*?\\[]");
    private static final Set<String> NOT_THE_FILES_FAULT = Set.of("Out of Memory", "INTERRUPT", "Permission", "FATAL");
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
                : Optional.of(SparseCopy.unreadable(file.path(), cause));
    }

    @Override
    public long pieces() {
        return slices.stream().mapToLong(List::size).sum();
    }

    @Override
    public int partitions() {
        return slices.size();
    }

    @Override
    public OpenScan open(int partition, TaskContext task, Session session, Path folder) {
        List<Branch> branches = new ArrayList<>();
        for (Slice<Input> slice : slices.get(partition)) {
            InputFile file = slice.file().file();
            file.checkUnchanged(task.storages());
            Path path = makeReadable(slice, folder.resolve(branches.size() + ".parquet"), task, session);
            branches.add(new Branch(file, path, select(slice, path, session)));
        }
        return new Open(projection.schema(), branches, task.storages(), session);
    }

    /** The file itself if DuckDB can read it where it is, and otherwise a copy of the chunks that are needed. */
    private Path makeReadable(Slice<Input> slice, Path copyPath, TaskContext task, Session session) {
        InputFile file = slice.file().file();
        long rows = slice.end() - slice.start();
        Optional<Path> local = file.local(task.storages())
                .filter(path -> !GLOB_CHARACTER.matcher(path.toString()).find());
        if (local.isPresent()) {
            double share = (double) rows / slice.file().rows();
            task.metrics().addRead(rows, Math.round(share * slice.file().neededBytes()));
            return local.get();
        }
        SparseCopy copy = new SparseCopy(file.bytes(task.storages()), copyPath);
        copy.fetchAllBut(unneededChunks(slice, Footer.read(copyPath, session)));
        task.metrics().addRead(rows, copy.fetchedBytes());
        return copyPath;
    }

    private List<Footer.Chunk> unneededChunks(Slice<Input> slice, Footer footer) {
        Set<String> names = projection.needed().stream().map(Sql::fold).collect(Collectors.toSet());
        List<Footer.Chunk> chunks = new ArrayList<>();
        for (Footer.RowGroup group : footer.rowGroups()) {
            boolean own = group.start() >= slice.start() && group.start() < slice.end();
            group.chunks().stream()
                    .filter(chunk -> !(own && chunk.belongsToAny(names)))
                    .forEach(chunks::add);
        }
        return chunks;
    }

    private String select(Slice<Input> slice, Path path, Session session) {
        Input input = slice.file();
        // By position, so that no column of the file hides DuckDB's file_row_number.
        String aliases = IntStream.range(0, input.schema().columns().size())
                .mapToObj(index -> "stored" + index)
                .collect(Collectors.joining(", "));
        String items = projection.selectList(
                column -> input.schema()
                        .find(column.name())
                        .map(stored -> convert(input, stored, column, session))
                        .orElse("NULL"),
                input.file().pathValues()::get);
        return "SELECT " + items + " FROM " + Footer.table(path) + " AS file(" + aliases + ")" + rowRange(slice);
    }

    /** A bound costs a comparison for each row, and makes DuckDB guess at how many there are. */
    private static String rowRange(Slice<Input> slice) {
        StringJoiner bounds = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
        if (slice.start() > 0) {
            bounds.add("file.file_row_number >= " + slice.start());
        }
        if (slice.end() < slice.file().rows()) {
            bounds.add("file.file_row_number < " + slice.end());
        }
        return bounds.toString();
    }

    /** The SQL of a stored column in the job's type, which fails on a value that the cast would change. */
    private String convert(Input input, Column stored, Column column, Session session) {
        String value = "file.stored" + input.schema().columns().indexOf(stored);
        boolean askedToRound = Widening.isFloating(column.type())
                && !stored.type().equals("VARCHAR")
                && declared.find(column.name()).isPresent();
        if (stored.type().equals(column.type())
                || stored.type().equals(Widening.UNTYPED)
                || column.type().equals("VARCHAR")
                || askedToRound) {
            return value;
        }
        String converted = "TRY_CAST(" + value + " AS " + column.type() + ")";
        String fits = "TRY_CAST(" + converted + " AS " + stored.type() + ") IS NOT DISTINCT FROM " + value;
        if (stored.type().equals("VARCHAR")
                && Spellings.PLAIN.declared(column.type(), session) instanceof Scalar scalar) {
            converted = scalar.value(value);
            fits = scalar.fits(value);
        }
        return "CASE WHEN " + fits + " THEN " + converted + " ELSE error("
                + Sql.literal(MISFIT + input.file().path() + ", row ") + " || (file.file_row_number + 1)"
                + " || ': the value ''' || left(" + value + "::VARCHAR, " + Example.SHOWN_LENGTH + ") || "
                + Sql.literal("' in column '" + column.name() + "' does not fit " + column.type()
                        + ". Give the column a type that holds it in columns")
                + ") END";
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
                return misfit < 0
                        ? blame(branch.file(), branch.path(), e)
                        : Optional.of(JobFailure.badData(message.substring(misfit + MISFIT.length())));
            }
        }
    }
}
