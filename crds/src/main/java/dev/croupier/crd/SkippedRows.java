package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The rows of a job's input files that are no data, and that its reads have passed over. */
public record SkippedRows(
        @JsonPropertyDescription("The rows above a header: a title, or what skipRows skips.")
        long titles,

        @JsonPropertyDescription("The last rows that the option footer skips.")
        long footers,

        @JsonPropertyDescription("Blank lines, and rows with nothing but delimiters.")
        long emptyRows,

        @JsonPropertyDescription("How many files have such rows.")
        long files,

        @JsonPropertyDescription("The first of those files.")
        String firstFile) {}
