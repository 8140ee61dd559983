package dev.croupier.files.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import dev.croupier.files.ReadSpec;
import dev.croupier.files.csv.dialect.Author;
import dev.croupier.files.csv.dialect.CsvOptions;
import dev.croupier.files.csv.dialect.CsvSampler;
import dev.croupier.files.json.JsonSampler;
import dev.croupier.files.rows.Sampler;
import dev.croupier.files.rows.TextSampler;
import dev.croupier.files.values.Spellings;
import dev.croupier.lines.Compression;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A step's options, checked against its format, with their defaults. */
final class ReadOptions {
    private final ReadSpec step;
    private final Format format;
    private final Authors authors;
    private final Written written;
    private final boolean spellsValues;
    private final boolean namedByRecord;
    private final Spellings spellings;
    private final CsvOptions csv;
    private final Optional<List<String>> nullValues;
    private final Charset encoding;
    private final Optional<Compression> compression;

    ReadOptions(ReadSpec step, Format format, List<String> paths, Authors authors) {
        this.authors = authors;
        this.step = step;
        this.format = format;
        if (step.badRows().isPresent() && format == Format.PARQUET) {
            throw JobFailure.invalidJob("badRows does not apply to parquet, which has no malformed rows");
        }
        boolean sampled = format == Format.CSV || format == Format.JSON;
        written = sampled ? authors.written(paths, format) : Written.UNKNOWN;
        Optional<String> decimal = option("decimalSeparator", String.class, Format.CSV);
        Optional<String> thousands = option("thousandsSeparator", String.class, Format.CSV);
        Optional<String> dateFormat = option("dateFormat", String.class, Format.CSV, Format.JSON);
        Optional<String> timestampFormat = option("timestampFormat", String.class, Format.CSV, Format.JSON);
        spellsValues =
                Stream.of(decimal, thousands, dateFormat, timestampFormat).anyMatch(Optional::isPresent);
        spellings = new Spellings(
                decimal.or(() -> written.option("decimalSeparator").filter(unused -> thousands.isEmpty()))
                        .orElse(null),
                thousands.orElse(null),
                dateFormat.orElse(null),
                timestampFormat.orElse(null),
                sampled && paths.stream().allMatch(path -> authors.of(path) == Author.CROUPIER));
        nullValues = option("nullValues", List.class, Format.CSV, Format.JSON).map(ReadOptions::texts);
        Optional<String> quote = option("quote", String.class, Format.CSV);
        Optional<Boolean> header = option("header", Boolean.class, Format.CSV);
        namedByRecord = header.isEmpty() && written.option("header").equals(Optional.of("false"));
        csv = new CsvOptions(
                header.or(() -> written.option("header").map(Boolean::valueOf)),
                option("footer", Boolean.class, Format.CSV),
                option("skipRows", Integer.class, Format.CSV),
                option("skipEmptyRows", Boolean.class, Format.CSV),
                option("allowShortRows", Boolean.class, Format.CSV).orElse(false),
                option("delimiter", String.class, Format.CSV).or(() -> written.option("delimiter")),
                quote.or(() -> written.option("quote")).orElse("\""),
                option("escape", String.class, Format.CSV)
                        .or(() -> quote)
                        .or(() -> written.option("escape"))
                        .orElse("\""),
                nullValues.orElse(List.of(written.option("nullValues").orElse(""))));
        encoding = option("encoding", String.class, Format.CSV, Format.JSON, Format.TEXT)
                .map(ReadOptions::charset)
                .orElse(UTF_8);
        option("mergeSchema", Boolean.class);
        option("spreadsheet", Boolean.class);
        compression = option("compression", String.class, Format.CSV, Format.JSON, Format.TEXT)
                .map(ReadOptions::parseCompression);
    }

    Format format() {
        return format;
    }

    Spellings spellings() {
        return spellings;
    }

    Written written() {
        return written;
    }

    /** Whether the step says how numbers or dates are spelt, and so wants text that is spelt so read as such. */
    boolean spellsValues() {
        return spellsValues;
    }

    Charset encoding() {
        return encoding;
    }

    Compression compression(String path) {
        return compression.orElseGet(() -> Compression.of(path));
    }

    int skipRows() {
        return csv.skipRows().orElse(0);
    }

    boolean setsBadRowsAside() {
        return step.badRows().isPresent();
    }

    Sampler sampler(Declared declared, Written inFiles) {
        List<String> names = namedByRecord ? inFiles.names() : declared.schema().names();
        return switch (format) {
            case CSV -> new CsvSampler(csv, spellings, names, declared.more(), authors::of);
            case JSON -> new JsonSampler(spellings, nullValues.orElse(List.of()), names, declared.more());
            case TEXT -> new TextSampler();
            case PARQUET -> throw new IllegalStateException("Parquet is not sampled");
        };
    }

    private <T> Optional<T> option(String name, Class<T> type, Format... appliesTo) {
        Optional<T> value = step.options().get(name, type);
        if (value.isPresent() && !Arrays.asList(appliesTo).contains(format)) {
            throw JobFailure.invalidJob("options." + name + " does not apply to reading " + format);
        }
        return value;
    }

    private static List<String> texts(List<?> values) {
        return values.stream().map(value -> (String) requireNonNull(value)).toList();
    }

    private static Charset charset(String name) {
        try {
            return Charset.forName(name);
        } catch (IllegalArgumentException e) {
            throw JobFailure.invalidJob("options.encoding: '" + name
                    + "' is not known. Some that are: UTF-8, UTF-16LE, windows-1252, ISO-8859-1, Shift_JIS");
        }
    }

    private static Compression parseCompression(String name) {
        try {
            return Compression.valueOf(name.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw JobFailure.invalidJob("options.compression for reading is none, gzip or zstd, not " + name);
        }
    }
}
