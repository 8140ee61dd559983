package dev.croupier.table.read.csv;

import dev.croupier.failure.JobFailure;
import dev.croupier.lines.Head;
import dev.croupier.table.read.rows.RowFormat;
import dev.croupier.table.read.rows.Sampler;
import dev.croupier.table.read.values.Example;
import dev.croupier.table.read.values.Guess;
import dev.croupier.table.read.values.Spellings;
import dev.croupier.table.read.values.ValueType;
import dev.croupier.table.sql.Session;
import dev.croupier.table.sql.Sql;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Learns the layout of each CSV file, and the columns of all. */
public final class CsvSampler implements Sampler {
    private final CsvOptions options;
    private final Spellings spellings;
    private final List<String> declared;
    private final boolean more;
    private final Predicate<String> writtenByProgram;
    private final List<CsvFormat> formats = new ArrayList<>();
    private final Map<CsvFormat, CsvFormat> distinctFormats = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final Map<String, Guess> guesses = new HashMap<>();
    private boolean semicolons;

    /**
     * Starts with no file.
     *
     * @param declared the columns that the job names
     * @param more whether it reads others too
     * @param writtenByProgram tells by its path that a file has no title, footer or empty row to be passed over
     */
    public CsvSampler(
            CsvOptions options,
            Spellings spellings,
            List<String> declared,
            boolean more,
            Predicate<String> writtenByProgram) {
        this.options = options;
        this.spellings = spellings;
        this.declared = declared;
        this.more = more;
        this.writtenByProgram = writtenByProgram;
    }

    @Override
    public boolean add(Head head) throws IOException {
        CsvFormat format =
                new CsvSniffer(head, options, spellings, !writtenByProgram.test(head.path())).format(declared, more);
        formats.add(distinctFormats.computeIfAbsent(format, first -> first));
        semicolons |= format.dialect().delimiter().equals(";");
        if (!names.isEmpty()
                && !format.names().isEmpty()
                && format.names().stream().map(Sql::fold).noneMatch(guesses::containsKey)) {
            throw JobFailure.badData(head.path() + " has the columns " + format.names()
                    + ", and none in common with the files before it, which have " + names
                    + ". Read it in a step of its own, or narrow the path with a glob");
        }
        List<Guess> columns = format.names().stream().map(this::guess).toList();
        boolean hasRows = false;
        try (CsvRows rows = format.rows(head.file(), 0, head.size(), List.of())) {
            while (rows.nextGoodRow()) {
                hasRows = true;
                for (int i = 0; i < columns.size(); i++) {
                    // Spreadsheets may quote every field, whereas programs quote "" to tell it from NULL.
                    String value = spellings.plainOnly() ? rows.exactValue(i) : rows.value(i);
                    if (value != null) {
                        columns.get(i).add(new Example(value, head.path(), rows.line()));
                    }
                }
            }
        }
        return hasRows;
    }

    @Override
    public List<String> names() {
        return List.copyOf(names);
    }

    @Override
    public ValueType infer(String name, Session session) {
        return guess(name).type(isCommaCountry(), session);
    }

    @Override
    public ValueType check(String name, ValueType declaredType) {
        Guess guess = guesses.get(Sql.fold(name));
        if (guess == null && !names.isEmpty()) {
            throw JobFailure.invalidJob("columns names " + Example.show(name) + ", but the files have only " + names
                    + ". If they have no header, set options.header to false");
        }
        return guess == null ? declaredType : guess.check(declaredType, isCommaCountry());
    }

    @Override
    public RowFormat format(int index) {
        return formats.get(index);
    }

    private Guess guess(String name) {
        return guesses.computeIfAbsent(Sql.fold(name), folded -> {
            names.add(name);
            return new Guess(spellings);
        });
    }

    /** Spreadsheets save with semicolons where the comma is the decimal separator. */
    private boolean isCommaCountry() {
        return semicolons || guesses.values().stream().anyMatch(Guess::hasDecimalComma);
    }
}
