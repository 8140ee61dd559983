package dev.croupier.files.csv.dialect;

import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.csv.CsvFormat;
import dev.croupier.files.csv.Dialect;
import dev.croupier.files.csv.dialect.FirstRows.Row;
import dev.croupier.files.values.Example;
import dev.croupier.files.values.Guess;
import dev.croupier.files.values.Spellings;
import dev.croupier.lines.Head;
import dev.croupier.lines.LineReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Works out from its head how a file is laid out. Where that is not clear, it refuses and names the option. */
final class CsvSniffer {
    private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");

    private final Head head;
    private final CsvOptions options;
    private final Spellings spellings;
    private final Author author;
    private final boolean foreign;
    private boolean headerIsPlain;

    CsvSniffer(Head head, CsvOptions options, Spellings spellings, Author author) {
        this.head = head;
        this.options = options;
        this.spellings = spellings;
        this.author = author;
        this.foreign = author != Author.CROUPIER;
    }

    /** The layout. A file with no header has the {@code declared} columns, and with {@code more} perhaps others. */
    CsvFormat format(List<String> declared, boolean more) throws IOException {
        long top = options.skipRows().orElse(0);
        Optional<String> announced = announcedDelimiter();
        int announcing = announced.isPresent() ? 1 : 0;
        top = Math.max(top, announcing);
        FirstRows first = chooseDelimiter(top, options.delimiter().or(() -> announced));
        boolean header = options.header().orElse(true) && !first.rows().isEmpty();
        if (!header) {
            List<String> names = new ArrayList<>(declared);
            while (more && !first.rows().isEmpty() && names.size() < first.width()) {
                names.add("column" + names.size());
            }
            boolean nothing = options.header().orElse(true);
            return format(first.dialect(), top, top - announcing, nothing ? List.of() : names, names.size(), false);
        }
        List<Row> table =
                first.rows().subList(countTitleRows(first), first.rows().size());
        Row names = table.get(0);
        checkHeader(table, declared.isEmpty());
        headerIsPlain = countColumnsOfDataBelowWords(table) > 0;
        boolean padded =
                names.cells().size() > 1 && names.cells().stream().skip(1).allMatch(cell -> cell.startsWith(" "));
        if (padded) {
            Dialect dialect = options.dialect(first.dialect().delimiter(), true);
            table = FirstRows.read(head, names.line() - 1, dialect).rows();
        }
        return format(
                options.dialect(first.dialect().delimiter(), padded),
                names.lastLine(),
                names.line() - 1 - announcing,
                names(table),
                table.get(0).cells().size(),
                true);
    }

    private CsvFormat format(
            Dialect dialect, long linesAbove, long titles, List<String> names, int width, boolean header)
            throws IOException {
        try (LineReader lines = head.file().lines(0, head.size())) {
            lines.skip(linesAbove);
            return new CsvFormat(
                    dialect,
                    linesAbove,
                    titles,
                    linesAbove == 0 ? 0 : head.offset() + lines.nextOffset(),
                    List.copyOf(names),
                    width,
                    header && foreign,
                    options.nullValues(),
                    emptyRows(names.size()),
                    options.allowShortRows(),
                    options.footer()
                            .map(footer -> footer ? CsvFormat.Footer.SKIP : CsvFormat.Footer.KEEP)
                            .orElse(foreign ? CsvFormat.Footer.REFUSE_IF_LIKELY : CsvFormat.Footer.KEEP));
        }
    }

    /** Whether the first row of the {@link #format} is words with numbers or dates below, and so surely no data. */
    boolean headerIsPlain() {
        return headerIsPlain;
    }

    /** With one column, a blank line is how an empty cell is saved. */
    private CsvFormat.EmptyRows emptyRows(int columns) {
        return options.skipEmptyRows()
                .map(skip -> skip ? CsvFormat.EmptyRows.SKIP : CsvFormat.EmptyRows.KEEP)
                .orElse(
                        switch (author) {
                            case CROUPIER -> CsvFormat.EmptyRows.KEEP;
                            case ENGINE -> CsvFormat.EmptyRows.REFUSE;
                            case ANYONE ->
                                columns == 1 ? CsvFormat.EmptyRows.REFUSE_UNLESS_LAST : CsvFormat.EmptyRows.SKIP;
                        });
    }

    /** Excel's {@code sep=;} on the first line. */
    private Optional<String> announcedDelimiter() throws IOException {
        try (LineReader lines = head.file().lines(0, head.size())) {
            return lines.next() && lines.text().matches("(?i)sep=[^\"]")
                    ? Optional.of(lines.text().substring("sep=".length()))
                    : Optional.empty();
        }
    }

    private FirstRows chooseDelimiter(long top, Optional<String> given) throws IOException {
        List<FirstRows> candidates = new ArrayList<>();
        for (String delimiter : given.map(List::of).orElse(DELIMITERS)) {
            candidates.add(FirstRows.read(head, top, options.dialect(delimiter, false)));
        }
        if (given.isEmpty() && isOneColumnOfDecimalCommas(candidates.get(0), candidates.get(1))) {
            return candidates.get(1);
        }
        List<FirstRows> possible = candidates.stream()
                .filter(candidate -> candidate.splitsFirstRow() || (foreign && candidate.score() > 0))
                .toList();
        long best = possible.stream().mapToLong(FirstRows::score).max().orElse(0);
        List<FirstRows> winners =
                possible.stream().filter(rows -> rows.score() == best).toList();
        if (winners.size() > 1 && foreign) {
            throw JobFailure.badData(head.path() + ": the fields may be separated by "
                    + Example.show(winners.get(0).dialect().delimiter()) + " or by "
                    + Example.show(winners.get(1).dialect().delimiter()) + ". Set options.delimiter");
        }
        return winners.isEmpty() ? candidates.get(0) : winners.get(0);
    }

    private boolean isOneColumnOfDecimalCommas(FirstRows byComma, FirstRows bySemicolon) {
        return ",".equals(spellings.decimalSeparator())
                && bySemicolon.rows().stream()
                        .skip(byComma.splitsFirstRow() ? 0 : 1)
                        .allMatch(row -> row.cells().size() == 1 && hasData(row));
    }

    /** A title is passed over only if what follows is plainly a header: words, with numbers or dates below. */
    private int countTitleRows(FirstRows first) {
        List<Row> rows = first.rows();
        int width = first.width();
        int extent = rows.stream()
                .filter(row -> row.cells().size() == width)
                .mapToInt(Row::extent)
                .max()
                .orElse(0);
        int titles = (int) rows.stream()
                .takeWhile(row -> row.extent() < extent && row.extent() <= 2)
                .count();
        if (!foreign || options.skipRows().isPresent() || titles == 0 || hasData(rows.get(titles))) {
            return 0;
        }
        long lines = rows.get(titles).line() - 1;
        if (author == Author.ENGINE || countColumnsOfDataBelowWords(rows.subList(titles, rows.size())) == 0) {
            throw refusal(
                    rows.get(0),
                    "this may be a title or the header. Set options.skipRows to " + lines + " if the header is on line "
                            + (lines + 1) + "; otherwise set it to 0, and check options.delimiter");
        }
        return titles;
    }

    private void checkHeader(List<Row> table, boolean inferring) {
        Row header = table.get(0);
        if (String.join("", header.cells()).contains("\0")) {
            throw refusal(
                    header,
                    "the header holds NUL bytes. If the file is UTF-16, set options.encoding to UTF-16LE"
                            + " or UTF-16BE; if it is not CSV, set format");
        }
        if (header.problem() != null) {
            throw refusal(header, header.problem());
        }
        if (options.header().isPresent()) {
            return;
        }
        if (hasData(header)) {
            throw refusal(
                    header,
                    "the header holds numbers or dates. Set options.header to false if it is a row, or to"
                            + " true if it is the header; options.skipRows skips a title");
        }
        if (foreign && inferring && header.cells().size() == 1) {
            checkNoTitleAboveOneColumn(table);
        }
        if (foreign
                && inferring
                && table.size() > 3
                && !hasData(table.get(1))
                && countColumnsOfDataBelowWords(table.subList(1, table.size())) > 1) {
            throw refusal(
                    table.get(1),
                    "this looks like a second header or a row of units. Set options.skipRows so"
                            + " that only the last header is left, or options.header to true if it is a row");
        }
    }

    /** With one column, no width tells a title from the header. Words above nothing but numbers or dates do. */
    private void checkNoTitleAboveOneColumn(List<Row> table) {
        List<Row> words = table.stream().takeWhile(row -> !hasData(row)).toList();
        List<Row> below = table.subList(words.size(), table.size());
        if (words.size() > 1 && below.size() > 1 && below.stream().allMatch(this::hasData)) {
            Row last = words.get(words.size() - 1);
            String name = last.cells().get(0);
            if (!options.nullValues().contains(name) && !Guess.standsForNoValue(name)) {
                throw refusal(
                        table.get(0),
                        "this may be a title or the header. Set options.skipRows to " + (last.line() - 1)
                                + " if the header is on line " + last.line()
                                + "; otherwise set options.header to true");
            }
        }
    }

    private List<String> names(List<Row> table) {
        Row header = table.get(0);
        int named = table.stream()
                .filter(row -> row.cells().size() == header.cells().size())
                .mapToInt(Row::extent)
                .max()
                .orElseThrow();
        List<String> names = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (String cell : header.cells().subList(0, named)) {
            String name = cell.isBlank() ? "column" + names.size() : cell.strip();
            if (!seen.add(Sql.fold(name))) {
                throw refusal(
                        header,
                        "two columns are named " + Example.show(name) + ". Rename one, or set"
                                + " options.header to false and options.skipRows to " + header.lastLine()
                                + ", and name the columns in columns");
            }
            names.add(name);
        }
        return names;
    }

    private long countColumnsOfDataBelowWords(List<Row> rows) {
        List<String> words = rows.get(0).cells();
        return IntStream.range(0, words.size())
                .filter(column -> {
                    List<String> below = rows.stream()
                            .skip(1)
                            .filter(row -> row.cells().size() == words.size())
                            .map(row -> row.cells().get(column))
                            .filter(cell ->
                                    !cell.isBlank() && !options.nullValues().contains(cell))
                            .toList();
                    return !words.get(column).isBlank()
                            && !options.nullValues().contains(words.get(column))
                            && !below.isEmpty()
                            && below.stream().allMatch(cell -> Guess.isData(cell, spellings));
                })
                .count();
    }

    private boolean hasData(Row row) {
        return row.cells().stream().anyMatch(cell -> Guess.isData(cell, spellings));
    }

    private JobFailure refusal(Row row, String reason) {
        return JobFailure.badData(head.path() + ", line " + row.line() + ": " + reason);
    }
}
