package dev.croupier.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.rows.RowCursor;
import dev.croupier.files.rows.Spool;
import dev.croupier.files.values.Example;
import dev.croupier.files.values.Field;
import dev.croupier.files.values.Guess;
import dev.croupier.files.values.Scalar;
import dev.croupier.lines.LineReader;
import dev.croupier.lines.TextFile;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file that are rows of its table, with their fields matched to the job's columns by name. */
public final class CsvRows implements RowCursor {
    private static final Pattern TOTAL = Pattern.compile(
            "(?iu)\\s*((grand |sub)?(totals?|sum)|(gesamt)?summe|gesamt(ergebnis)?|somme|total g\u00e9n\u00e9ral|total[et]|totaal|suma):?\\s*");

    private final TextFile file;
    private final LineReader lines;
    private final CsvFormat format;
    private final Records records;
    private final List<Field> wanted;
    private final int[] positions;
    private final byte[][] nullValues;
    private final byte[][] names;
    private final String filler;
    private final long titles;
    private boolean pastLastRow;
    private long footers;
    private long emptyRows;
    private @Nullable String problem;

    CsvRows(TextFile file, LineReader lines, CsvFormat format, List<Field> wanted, boolean fromTop) {
        titles = fromTop ? format.titles() : 0;
        this.file = file;
        this.lines = lines;
        this.format = format;
        this.wanted = wanted;
        records = new Records(lines, format.dialect());
        List<String> folded = format.names().stream().map(Sql::fold).toList();
        positions = wanted.stream()
                .mapToInt(field -> folded.indexOf(Sql.fold(field.name())))
                .toArray();
        nullValues = utf8(format.nullValues());
        names = utf8(format.names());
        filler = "\r\n " + format.dialect().delimiter();
    }

    @Override
    public boolean next() throws IOException {
        while (records.next()) {
            if (records.isUnclosed()) {
                throw JobFailure.badData(file.path() + ", line " + (file.countLines(0, firstOffset()) + line())
                        + ": a quote opens a field and none closes it, before the file ends or within "
                        + (LineReader.MAX_LENGTH >> 20) + " MiB. The file may be cut short; if it does not quote"
                        + " fields, set options.quote to ''");
            }
            if (isRow()) {
                return true;
            }
        }
        return false;
    }

    /**
     * Shows each value of the good rows to the guess of its column, and returns how many such rows there are. It stops
     * at a record that is not closed, since the head of a file may end inside one.
     *
     * @param exact whether quotes tell text from a null value. Spreadsheets may quote every field.
     */
    public long feed(List<Guess> columns, boolean exact, boolean fromTop) throws IOException {
        long count = 0;
        while (records.next() && !records.isUnclosed()) {
            if (isRow() && problem == null) {
                count++;
                for (int i = 0; i < columns.size(); i++) {
                    String value = exact && !isAbsent(i) && records.isQuoted(i) ? records.value(i) : value(i);
                    if (value != null) {
                        columns.get(i).add(new Example(value, file.path(), fromTop ? line() : Example.UNKNOWN_LINE));
                    }
                }
            }
        }
        return count;
    }

    /** The value at a position in the file, unless it is one of the null values. */
    @Nullable
    public String value(int position) {
        return isAbsent(position) || isNullValue(position) ? null : records.value(position);
    }

    @Override
    public long firstOffset() {
        return lines.firstOffset();
    }

    @Override
    public long line() {
        return records.line();
    }

    @Override
    public String text() {
        return records.text();
    }

    @Override
    public @Nullable String problem() {
        return problem;
    }

    @Override
    public Skipped skipped() {
        return new Skipped(titles, footers, emptyRows);
    }

    @Override
    public void writeFields(Spool target) {
        for (int i = 0; i < positions.length; i++) {
            int position = positions[i];
            // Quotes are how text that equals a null value is told from NULL.
            if (isAbsent(position)
                    || (isNullValue(position) && !(records.isQuoted(position) && isText(wanted.get(i))))) {
                target.field(null);
            } else {
                records.write(position, target);
            }
        }
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }

    private boolean isRow() throws IOException {
        boolean empty = isEmpty();
        if (empty && skipsEmptyRow()) {
            emptyRows++;
            return false;
        }
        if (format.footer() == CsvFormat.Footer.SKIP && lines.isFollowedOnlyBy(filler)) {
            footers++;
            return false;
        }
        problem = empty && format.emptyRows() != CsvFormat.EmptyRows.KEEP
                ? "the row is empty, and may be a gap or a row of NULLs. Set options.skipEmptyRows to true to skip such"
                        + " rows, or to false to read them"
                : findProblem();
        return true;
    }

    private boolean isEmpty() {
        return isBlankFrom(0) && records.problem() == null && (records.size() > 1 || !records.isQuoted(0));
    }

    private boolean skipsEmptyRow() throws IOException {
        if (records.size() == 1 && names.length != 1) {
            return true;
        }
        return switch (format.emptyRows()) {
            case SKIP -> true;
            case KEEP, REFUSE -> false;
            case REFUSE_UNLESS_LAST -> {
                pastLastRow = pastLastRow || lines.isFollowedOnlyBy(filler);
                yield pastLastRow;
            }
        };
    }

    private @Nullable String findProblem() throws IOException {
        if (records.problem() != null) {
            return records.problem();
        }
        int size = records.size();
        if (size < names.length && !format.allowShortRows()) {
            return wrongWidth() + ". Set options.allowShortRows to read the rest as NULL, options.skipRows to skip a"
                    + " title, or options.footer to skip a last row";
        }
        if (size > format.width() || !isBlankFrom(names.length)) {
            return wrongWidth() + ". Check options.delimiter and options.quote";
        }
        if (format.header() && names.length > 1 && size >= names.length && repeatsHeader()) {
            return "the row repeats the header, as when files are joined end to end";
        }
        if (format.footer() == CsvFormat.Footer.REFUSE_IF_LIKELY && lines.isFollowedOnlyBy(filler) && isLikeAFooter()) {
            return "the last row looks like a footer. Set options.footer to true to skip it, or to false to read it";
        }
        return null;
    }

    private String wrongWidth() {
        return "the row has " + records.size() + (records.size() == 1 ? " field" : " fields") + ", but the file has "
                + names.length + (names.length == 1 ? " column" : " columns");
    }

    /** Whether the file lacks a column, or the row stops short of it. */
    private boolean isAbsent(int position) {
        return position < 0 || position >= records.size();
    }

    private boolean repeatsHeader() {
        for (int i = 1; i < names.length; i++) {
            if (!records.holds(i, names[i])) {
                return false;
            }
        }
        // Each of the joined files may have started with a byte-order mark.
        return records.value(0).replace("\uFEFF", "").equals(format.names().get(0));
    }

    /** A row of totals, or a remark that a spreadsheet padded to the table's width. */
    private boolean isLikeAFooter() {
        String first = records.values().stream()
                .filter(value -> !value.isBlank())
                .findFirst()
                .orElse("");
        return names.length > 1
                && (TOTAL.matcher(first).matches()
                        || (names.length > 2 && isBlankFrom(1) && first.strip().split(" ", -1).length > 2));
    }

    private boolean isBlankFrom(int position) {
        for (int i = position; i < records.size(); i++) {
            if (!records.isBlank(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean isNullValue(int position) {
        for (byte[] nullValue : nullValues) {
            if (records.holds(position, nullValue)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isText(Field field) {
        return field.type() instanceof Scalar.Text || field.type() instanceof Scalar.Unseen;
    }

    private static byte[][] utf8(List<String> texts) {
        return texts.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new);
    }
}
