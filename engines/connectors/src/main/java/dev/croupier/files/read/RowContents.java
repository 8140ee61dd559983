package dev.croupier.files.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import dev.croupier.files.read.SplitPlanner.Piece;
import dev.croupier.files.rows.Outgrown;
import dev.croupier.files.rows.Sampler;
import dev.croupier.files.rows.Survey;
import dev.croupier.files.values.Field;
import dev.croupier.files.values.Scalar;
import dev.croupier.files.values.ValueType;
import dev.croupier.lines.Compression;
import dev.croupier.lines.Head;
import dev.croupier.lines.TextFile;
import dev.croupier.storage.Storages;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/** The contents of text, CSV or JSON Lines files, as a sample from the head of each shows them. */
final class RowContents implements FileContents {
    private static final int SAMPLE_OF_ALL_FILES = 1 << 20;
    private static final int LEAST_SAMPLE_OF_A_FILE = 8 << 10;
    private static final int LEAST_LINES_OF_A_FILE = 3;
    private static final int LIKELY_COMPRESSION = 4;
    private static final int KEYS_SHOWN = 30;
    private static final int USUAL_FIELD_BYTES = 24;

    /** A partition is made of about this many pieces, which keeps the sizes of all within a few percent. */
    private static final int PIECES_IN_A_PARTITION = 16;

    private final ReadOptions options;
    private final SplitPlanner splits;
    private final List<InputFile> files;
    private final Declared declared;
    private final Written written;
    private final Sampler sampler;
    private final BitSet withoutRows = new BitSet();
    private boolean partlySeen;
    private List<RowInput> inputs;
    private List<String> found;
    private List<Field> fields;
    private Schema schema;

    RowContents(
            List<InputFile> files,
            ReadOptions options,
            Declared declared,
            Written written,
            SplitPlanner splits,
            Storages storages,
            Session session) {
        this.files = files;
        this.options = options;
        this.declared = declared;
        this.written = written;
        this.splits = splits;
        sampler = options.sampler(declared, written);
        if (options.format() != Format.TEXT) {
            sample(storages);
        }
        settle(session);
        checkFormatsMatch();
    }

    /** Whether rows beyond the sample may have keys that it lacks. */
    boolean mayLackColumns() {
        return partlySeen && sampler.findsColumnsInRows();
    }

    /** Whether they may have the first values of a column. */
    boolean mayLackTypes() {
        return leaves().anyMatch(type -> type instanceof Scalar.Unseen && type.provisional());
    }

    boolean isProvisional() {
        return mayLackColumns() || sampler.lacksAllDeclared() || leaves().anyMatch(Scalar::provisional);
    }

    SurveyCode survey(List<Integer> chosen) {
        return new SurveyCode(
                sampler.survey(), partitions(chosen.stream().map(inputs::get).toList()));
    }

    /** Takes in the results of the {@link #survey}, after which nothing is provisional. */
    void learn(List<Survey> findings, Session session) {
        findings.forEach(sampler::learn);
        partlySeen = false;
        settle(session);
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public boolean hasColumn(String name) {
        return found.stream().map(Sql::fold).anyMatch(Sql.fold(name)::equals);
    }

    @Override
    public boolean hasRows(int file) {
        return !withoutRows.get(file);
    }

    /** The sample counts no rows, so each field is taken to be of a usual length. */
    @Override
    public TableStatistics statistics() {
        double width = options.format() == Format.CSV ? Long.BYTES : USUAL_FIELD_BYTES;
        return new TableStatistics(
                bytes(inputs) / width / Math.max(1, fields.size()),
                fields.stream().collect(Collectors.toMap(Field::name, field -> ColumnStatistics.ofWidth(width))),
                Set.of(),
                false);
    }

    @Override
    public Scan scan(ScanColumns projection, List<Integer> files, List<Condition.Bounds> bounds) {
        checkSomeKeyWasSeen();
        List<Field> needed = fields.stream()
                .filter(field -> projection.needed().contains(field.name()))
                .toList();
        doubts(Set.copyOf(projection.needed())).ifPresent(doubts -> {
            throw JobFailure.badData(doubts);
        });
        List<RowInput> chosen = files.stream().map(inputs::get).toList();
        boolean skipBadRows = options.setsBadRowsAside();
        // Whether a row is bad must not depend on which of its columns are needed.
        RowFields read = new RowFields(skipBadRows ? fields : needed, options.format() == Format.JSON);
        long bytes = bytes(chosen) * Math.max(1, needed.size()) / Math.max(1, fields.size());
        return new RowScan(projection, read, skipBadRows, partitions(chosen), bytes);
    }

    @Override
    public Optional<Scan> rejects(List<Integer> files) {
        checkSomeKeyWasSeen();
        List<RowInput> chosen = files.stream().map(inputs::get).toList();
        RowFields all = new RowFields(fields, options.format() == Format.JSON);
        return options.setsBadRowsAside()
                ? Optional.of(new RejectScan(all, partitions(chosen), splits.taskSlots()))
                : Optional.empty();
    }

    @Override
    public Optional<String> doubts(Set<String> needed) {
        List<Field> doubtful = fields.stream()
                .filter(field ->
                        needed.contains(field.name()) && doubts(field).findAny().isPresent())
                .toList();
        if (doubtful.isEmpty()) {
            return Optional.empty();
        }
        String reasons = doubtful.stream()
                .flatMap(field -> doubts(field).map(doubt -> "column '" + field.name() + "': " + doubt + ".\n"))
                .collect(Collectors.joining());
        return Optional.of(reasons + (doubtful.size() == 1 ? "To read it as it stands" : "To read them as they stand")
                + ", set columns to [" + Sql.list(doubtful, RowContents::declaredAsItStands) + ", '*']");
    }

    private void settle(Session session) {
        found = sampler.names().isEmpty() && hasNoRows() ? written.names() : sampler.names();
        if (!partlySeen && sampler.lacksAllDeclared()) {
            throw JobFailure.invalidJob("columns names " + declared.schema().names() + ", but no row has any such key."
                    + " The rows have " + found.stream().limit(KEYS_SHOWN).toList()
                    + (found.size() > KEYS_SHOWN ? " and more" : "")
                    + ". If those in columns are just rare, list one of these too");
        }
        fields = declared.select(found).stream()
                .map(name -> new Field(name, type(name, session)))
                .toList();
        Schema spelt = new Schema(fields.stream().map(Field::column).toList());
        schema = fields.isEmpty() ? spelt : session.describe(spelt.emptyQuery());
        inputs = new ArrayList<>();
        for (InputFile file : files) {
            inputs.add(new RowInput(
                    file,
                    options.compression(file.path()),
                    options.encoding().name(),
                    sampler.format(inputs.size(), partlySeen)));
        }
    }

    /** Only a survey tells whether keys that the first rows all lack are rare, or misspelt and so always NULL. */
    private void checkSomeKeyWasSeen() {
        if (sampler.lacksAllDeclared()) {
            throw Outgrown.failure(files.get(0).path());
        }
    }

    /** A format is given for some column, which would otherwise stay text or numbers without a word. */
    private void checkFormatsMatch() {
        String formats = options.spellings().namedFormats();
        Predicate<Scalar> mayBeMeant = type -> type.sql().matches("DATE|TIME.*")
                || type instanceof Scalar.Unseen
                || type.doubt().isPresent();
        if (!formats.isEmpty()
                && !options.spellings().plainOnly()
                && declared.schema().columns().isEmpty()
                && !fields.isEmpty()
                && leaves().noneMatch(mayBeMeant)) {
            throw JobFailure.badData(files.get(0).path() + ": " + formats + " does not match the values of any of the"
                    + " columns " + found + ". Correct the format or leave it out. To see a value that it does not"
                    + " match, declare the column's type in columns");
        }
    }

    private Stream<Scalar> leaves() {
        return fields.stream().flatMap(field -> field.type().leaves());
    }

    private void sample(Storages storages) {
        int length = Math.max(LEAST_SAMPLE_OF_A_FILE, SAMPLE_OF_ALL_FILES / Math.max(1, files.size()));
        Prefetch.<Head>inOrder(
                files.size(),
                index -> {
                    InputFile file = files.get(index);
                    return new TextFile(file.bytes(storages), options.compression(file.path()), options.encoding())
                            .head(length, LEAST_LINES_OF_A_FILE + (long) options.skipRows());
                },
                (head, index) -> {
                    partlySeen |= !head.isWhole();
                    Uncheck.run(() -> withoutRows.set(index, !sampler.add(head)));
                });
    }

    private ValueType type(String name, Session session) {
        return declared.typeOf(name)
                .map(type -> sampler.check(name, options.spellings().declared(type, session)))
                .or(() -> hasNoRows() ? written.typeWithoutValues(name, session) : Optional.empty())
                .or(() -> options.spellsValues() ? Optional.empty() : written.typeDespiteValues(name, session))
                .orElseGet(() -> sampler.infer(name, partlySeen, session));
    }

    private boolean hasNoRows() {
        return !partlySeen && withoutRows.cardinality() == files.size();
    }

    private static Stream<String> doubts(Field field) {
        return field.type().leaves().flatMap(leaf -> leaf.doubt().stream());
    }

    private static String declaredAsItStands(Field field) {
        String type = field.type() instanceof Scalar ? " VARCHAR" : " JSON";
        return "'" + Sql.identifier(field.name()).replace("'", "''") + type + "'";
    }

    private List<List<Slice<RowInput>>> partitions(List<RowInput> chosen) {
        int count = splits.count(bytes(chosen), chosen.size());
        long pieceSize = Math.max(1, bytes(chosen) / count / PIECES_IN_A_PARTITION);
        List<Piece<RowInput>> pieces = new ArrayList<>();
        for (RowInput input : chosen) {
            long size = input.file().size();
            if (input.compression() != Compression.NONE || !options.encoding().equals(UTF_8)) {
                pieces.add(new Piece<>(new Slice<>(input, 0, size), bytes(List.of(input))));
                continue;
            }
            for (long start = 0; start < size; start += pieceSize) {
                long end = Math.min(size, start + pieceSize);
                pieces.add(new Piece<>(new Slice<>(input, start, end), end - start));
            }
        }
        return splits.assign(pieces, count);
    }

    private static long bytes(List<RowInput> chosen) {
        return chosen.stream()
                .mapToLong(input ->
                        input.file().size() * (input.compression() == Compression.NONE ? 1 : LIKELY_COMPRESSION))
                .sum();
    }
}
