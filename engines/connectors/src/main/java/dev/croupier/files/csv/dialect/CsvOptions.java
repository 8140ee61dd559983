package dev.croupier.files.csv.dialect;

import dev.croupier.failure.JobFailure;
import dev.croupier.files.csv.Dialect;
import java.util.List;
import java.util.Optional;

/** What the job says of its CSV files. What it leaves out is inferred for each file. */
public record CsvOptions(
        Optional<Boolean> header,
        Optional<Boolean> footer,
        Optional<Integer> skipRows,
        Optional<Boolean> skipEmptyRows,
        boolean allowShortRows,
        Optional<String> delimiter,
        String quote,
        String escape,
        List<String> nullValues) {
    public CsvOptions {
        if (!(quote + "\n" + escape).matches("\\p{Punct}?\n\\p{Punct}?")) {
            throw JobFailure.invalidJob(
                    "options.quote and options.escape are one punctuation mark each, or '' for none");
        }
        delimiter = delimiter.map(text -> text.equals("\\t") ? "\t" : text);
        if (delimiter.isPresent()
                && (!delimiter.get().matches("[^\r\n]+")
                        || (!quote.isEmpty() && delimiter.get().contains(quote)))) {
            throw JobFailure.invalidJob("options.delimiter must not be empty, or hold a line end or the quote");
        }
        if (skipRows.orElse(0) < 0) {
            throw JobFailure.invalidJob("options.skipRows must not be negative");
        }
    }

    Dialect dialect(String chosenDelimiter, boolean padded) {
        int quoteByte = quote.isEmpty() ? Dialect.NO_QUOTE : quote.charAt(0);
        return new Dialect(chosenDelimiter, quoteByte, escape.isEmpty() ? quoteByte : escape.charAt(0), padded);
    }
}
