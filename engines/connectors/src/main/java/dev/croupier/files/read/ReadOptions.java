package dev.croupier.files.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.crd.FileFormat;
import dev.croupier.crd.FileOptions;
import dev.croupier.crd.ReadStep;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.csv.Author;
import dev.croupier.files.csv.CsvOptions;
import dev.croupier.files.csv.CsvSampler;
import dev.croupier.files.json.JsonSampler;
import dev.croupier.files.rows.Sampler;
import dev.croupier.files.rows.TextSampler;
import dev.croupier.files.values.Spellings;
import dev.croupier.lines.Compression;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step's options, checked against its format, with their defaults. */
final class ReadOptions {
    private final ReadStep step;
    private final FileFormat format;
    private final Authors authors;
    private final Written written;
    private final boolean spellsValues;
    private final boolean namedByRecord;
    private final Spellings spellings;
    private final CsvOptions csv;
    private final Optional<List<String>> nullValues;
    private final Charset encoding;
    private final Optional<Compression> compression;

    ReadOptions(ReadStep step, FileFormat format, List<String> paths, Authors authors) {
        this.authors = authors;
        this.step = step;
        this.format = format;
        if (step.badRows() != null && format == FileFormat.PARQUET) {
            throw JobFailure.invalidJob("badRows does not apply to parquet, which has no malformed rows");
        }
        if (step.badRows() != null
                && (step.badRows().path() == null || maxBadRows().orElseThrow() < 0)) {
            throw JobFailure.invalidJob("badRows needs a path, and its max must not be negative");
        }
        boolean sampled = format == FileFormat.CSV || format == FileFormat.JSON;
        written = sampled ? authors.written(paths, format) : Written.UNKNOWN;
        Optional<String> decimal = option("decimalSeparator", FileOptions::decimalSeparator, FileFormat.CSV);
        Optional<String> thousands = option("thousandsSeparator", FileOptions::thousandsSeparator, FileFormat.CSV);
        Optional<String> dateFormat = option("dateFormat", FileOptions::dateFormat, FileFormat.CSV, FileFormat.JSON);
        Optional<String> timestampFormat =
                option("timestampFormat", FileOptions::timestampFormat, FileFormat.CSV, FileFormat.JSON);
        spellsValues =
                Stream.of(decimal, thousands, dateFormat, timestampFormat).anyMatch(Optional::isPresent);
        spellings = new Spellings(
                decimal.or(() -> written.option("decimalSeparator").filter(unused -> thousands.isEmpty()))
                        .orElse(null),
                thousands.orElse(null),
                dateFormat.orElse(null),
                timestampFormat.orElse(null),
                sampled && paths.stream().allMatch(path -> authors.of(path) == Author.CROUPIER));
        nullValues = option("nullValues", FileOptions::nullValues, FileFormat.CSV, FileFormat.JSON)
                .map(List::copyOf);
        Optional<String> quote = option("quote", FileOptions::quote, FileFormat.CSV);
        Optional<Boolean> header = option("header", FileOptions::header, FileFormat.CSV);
        namedByRecord = header.isEmpty() && written.option("header").equals(Optional.of("false"));
        csv = new CsvOptions(
                header.or(() -> written.option("header").map(Boolean::valueOf)),
                option("footer", FileOptions::footer, FileFormat.CSV),
                option("skipRows", FileOptions::skipRows, FileFormat.CSV),
                option("skipEmptyRows", FileOptions::skipEmptyRows, FileFormat.CSV),
                option("allowShortRows", FileOptions::allowShortRows, FileFormat.CSV)
                        .orElse(false),
                option("delimiter", FileOptions::delimiter, FileFormat.CSV).or(() -> written.option("delimiter")),
                quote.or(() -> written.option("quote")).orElse("\""),
                option("escape", FileOptions::escape, FileFormat.CSV)
                        .or(() -> quote)
                        .or(() -> written.option("escape"))
                        .orElse("\""),
                nullValues.orElse(List.of(written.option("nullValues").orElse(""))));
        encoding = option("encoding", FileOptions::encoding, FileFormat.CSV, FileFormat.JSON, FileFormat.TEXT)
                .map(ReadOptions::charset)
                .orElse(UTF_8);
        option("mergeSchema", FileOptions::mergeSchema);
        option("spreadsheet", FileOptions::spreadsheet);
        compression = option("compression", FileOptions::compression, FileFormat.CSV, FileFormat.JSON, FileFormat.TEXT)
                .map(ReadOptions::parseCompression);
    }

    FileFormat format() {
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

    /** Present if bad rows are set aside. */
    Optional<Long> maxBadRows() {
        return Optional.ofNullable(step.badRows())
                .map(badRows -> Objects.requireNonNullElse(badRows.max(), Long.MAX_VALUE));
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

    private <T> Optional<T> option(String name, Function<FileOptions, @Nullable T> field, FileFormat... appliesTo) {
        Optional<T> value = Optional.ofNullable(step.options()).map(field);
        if (value.isPresent() && !Arrays.asList(appliesTo).contains(format)) {
            throw JobFailure.invalidJob("options." + name + " does not apply to reading " + format);
        }
        return value;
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
