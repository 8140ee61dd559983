package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How files are spelled, for a read or a write. */
public record FileOptions(
        @JsonPropertyDescription("Whether a CSV file's first row names its columns. True by default.") @Nullable
        Boolean header,

        @JsonPropertyDescription("Whether the last row of each CSV file is a footer, such as totals, and is skipped. "
                + "Left out, a last row that looks like one is a bad row.")
        @Nullable
        Boolean footer,

        @JsonPropertyDescription("What separates CSV fields. By default a read finds it, and a write uses a comma.")
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String delimiter,

        @JsonPropertyDescription("What encloses a CSV field. A double quote by default.")
        @Size(max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String quote,

        @JsonPropertyDescription("What precedes a quote inside a quoted CSV field. The quote itself by default.")
        @Size(max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String escape,

        @JsonPropertyDescription("The texts that stand for NULL.") @Size(max = Limits.MAX_LIST_ITEMS) @Nullable
        List<String> nullValues,

        @JsonPropertyDescription("What precedes a number's fraction.")
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String decimalSeparator,

        @JsonPropertyDescription("What groups a number's digits.") @Size(max = Limits.MAX_NAME_LENGTH) @Nullable
        String thousandsSeparator,

        @JsonPropertyDescription("How dates are spelled, as for strptime: %d/%m/%Y.")
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String dateFormat,

        @JsonPropertyDescription("How timestamps are spelled, as for strptime: %d/%m/%Y %H:%M.")
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String timestampFormat,

        @JsonPropertyDescription("The character encoding. UTF-8 by default.")
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String encoding,

        @JsonPropertyDescription("How many rows to skip at the top of each CSV file, above its header.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer skipRows,

        @JsonPropertyDescription("Whether CSV rows with no value in any field are skipped. True, but for files named "
                + "part-*, where such a row is a row of NULLs.")
        @Nullable
        Boolean skipEmptyRows,

        @JsonPropertyDescription(
                "Whether a CSV row may leave out its last fields, which are then NULL. False by default.")
        @Nullable
        Boolean allowShortRows,

        @JsonPropertyDescription("How the files are compressed, such as none, gzip or zstd. By default a read goes by "
                + "each file's extension.")
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String compression,

        @JsonPropertyDescription("Whether append and overwritePartitions may add columns or struct fields that the "
                + "table lacks. False by default.")
        @Nullable
        Boolean mergeSchema,

        @JsonPropertyDescription("Whether CSV is written for people to open in a spreadsheet: no cell can run as a "
                + "formula, and Excel sees UTF-8. False by default.")
        @Nullable
        Boolean spreadsheet) {}
