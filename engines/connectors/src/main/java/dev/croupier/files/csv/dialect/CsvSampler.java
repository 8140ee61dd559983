package dev.croupier.files.csv.dialect;

import static java.util.Objects.requireNonNull;

import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.csv.CsvFormat;
import dev.croupier.files.csv.CsvRows;
import dev.croupier.files.rows.RowFormat;
import dev.croupier.files.rows.Sampler;
import dev.croupier.files.rows.Survey;
import dev.croupier.files.values.Example;
import dev.croupier.files.values.Guess;
import dev.croupier.files.values.Inference;
import dev.croupier.files.values.Inference.Commas;
import dev.croupier.files.values.Scalar;
import dev.croupier.files.values.Spellings;
import dev.croupier.files.values.ValueType;
import dev.croupier.lines.Head;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Learns the layout of each CSV file, and the columns of all. */
public final class CsvSampler implements Sampler {
    private final CsvOptions options;
    private final Spellings spellings;
    private final List<String> declared;
    private final boolean more;
    private final Function<String, Author> authors;
    private final List<CsvFormat> formats = new ArrayList<>();
    private final Map<CsvFormat, CsvFormat> distinctFormats = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final Set<String> folded = new HashSet<>();
    private final Map<String, Guess> guesses = new HashMap<>();
    private final Set<List<String>> sureHeaders = new HashSet<>();
    /** Each with the first file that has it. */
    private final Map<List<String>, String> unsureHeaders = new LinkedHashMap<>();

    /** By delimiter, then as {@link #guesses}, which merges them: other delimiters mean other authors. */
    private final Map<String, Map<String, Guess>> byDelimiter = new LinkedHashMap<>();

    /**
     * Starts with no file.
     *
     * @param declared the columns that the job names
     * @param more whether it reads others too
     * @param authors tells by its path who wrote a file
     */
    public CsvSampler(
            CsvOptions options,
            Spellings spellings,
            List<String> declared,
            boolean more,
            Function<String, Author> authors) {
        this.options = options;
        this.spellings = spellings;
        this.declared = declared;
        this.more = more;
        this.authors = authors;
    }

    @Override
    public boolean add(Head head) throws IOException {
        Author author = authors.apply(head.path());
        CsvSniffer sniffer = new CsvSniffer(head, options, spellings, author);
        CsvFormat format = sniffer.format(declared, more);
        formats.add(distinctFormats.computeIfAbsent(format, first -> first));
        List<String> header = format.names().stream().map(Sql::fold).toList();
        if (sniffer.headerIsPlain() || declared.stream().map(Sql::fold).anyMatch(header::contains)) {
            sureHeaders.add(format.names());
        } else if (author == Author.ENGINE && options.header().isEmpty() && !header.isEmpty()) {
            unsureHeaders.putIfAbsent(format.names(), head.path());
        }
        if (!names.isEmpty() && !header.isEmpty() && header.stream().noneMatch(folded::contains)) {
            checkHeaders();
            throw JobFailure.badData(head.path() + " has the columns " + format.names()
                    + ", and none in common with the files before it, which have " + names
                    + ". Read it in a step of its own, or narrow the path with a glob. If the files have no header,"
                    + " set options.header to false");
        }
        Map<String, Guess> own = byDelimiter.computeIfAbsent(format.dialect().delimiter(), unused -> new HashMap<>());
        format.names().stream().filter(name -> folded.add(Sql.fold(name))).forEach(names::add);
        List<Guess> columns = header.stream()
                .map(name -> own.computeIfAbsent(name, unused -> new Guess(spellings)))
                .toList();
        try (CsvRows rows = format.rows(head.file(), 0, head.size(), List.of())) {
            return rows.feed(columns, spellings.plainOnly(), true) > 0;
        }
    }

    @Override
    public List<String> names() {
        checkHeaders();
        names.forEach(this::guess);
        return List.copyOf(names);
    }

    @Override
    public ValueType infer(String name, boolean provisional, Session session) {
        Scalar type = guess(name).type(new Inference(commas(), provisional, session));
        if (byDelimiter.size() == 1) {
            return type;
        }
        List<Scalar> apart = byDelimiter.entrySet().stream()
                .filter(files -> files.getValue().containsKey(Sql.fold(name)))
                .map(files -> requireNonNull(files.getValue().get(Sql.fold(name)))
                        .type(new Inference(commas(Set.of(files.getKey()), files.getValue()), provisional, session)))
                .toList();
        return Guess.across(type, apart, spellings);
    }

    @Override
    public Survey survey() {
        Commas commas = commas();
        Map<String, Guess> empty = new HashMap<>();
        guesses.forEach((name, guess) -> empty.put(name, guess.forSurvey(commas)));
        return new CsvSurvey(empty, spellings.plainOnly());
    }

    @Override
    public void learn(Survey survey) {
        Map<String, Guess> found = ((CsvSurvey) survey).guesses();
        guesses.forEach((name, guess) -> Optional.ofNullable(found.get(name)).ifPresent(guess::merge));
    }

    @Override
    public ValueType check(String name, ValueType declaredType) {
        Guess guess = guesses.get(Sql.fold(name));
        if (guess == null && !names.isEmpty()) {
            throw JobFailure.invalidJob("columns names " + Example.show(name) + ", but the files have only " + names
                    + ". If they have no header, set options.header to false");
        }
        return guess == null ? declaredType : guess.check(declaredType, commas());
    }

    @Override
    public RowFormat format(int index, boolean provisional) {
        return formats.get(index);
    }

    private void checkHeaders() {
        unsureHeaders.forEach((header, path) -> {
            if (!sureHeaders.contains(header)) {
                throw JobFailure.badData(path + " starts with " + Example.show(String.join(",", header))
                        + ", which may be a header or a row: Spark and other engines write no header unless asked to."
                        + " Set options.header to true or false");
            }
        });
    }

    private Guess guess(String name) {
        return guesses.computeIfAbsent(Sql.fold(name), key -> {
            Guess all = new Guess(spellings);
            byDelimiter
                    .values()
                    .forEach(files -> Optional.ofNullable(files.get(key)).ifPresent(all::merge));
            return all;
        });
    }

    private Commas commas() {
        return commas(byDelimiter.keySet(), guesses);
    }

    /** Spreadsheets save with semicolons where the comma is the decimal separator. */
    private static Commas commas(Set<String> delimiters, Map<String, Guess> columns) {
        return delimiters.contains(";")
                ? Commas.DECIMAL
                : columns.values().stream()
                        .map(Guess::commas)
                        .max(Comparator.naturalOrder())
                        .orElse(Commas.UNSEEN);
    }
}
