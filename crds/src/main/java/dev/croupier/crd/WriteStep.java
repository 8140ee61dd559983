package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code write}. */
public record WriteStep(
        @JsonPropertyDescription("The folder to write: VOLUME/PATH or s3://BUCKET/KEY.")
        @Required
        @Size(min = 1, max = Limits.MAX_PATH_LENGTH)
        @Nullable
        String path,

        @JsonPropertyDescription("parquet (the default), csv, json (JSON Lines) or text.") @Nullable
        FileFormat format,

        @JsonPropertyDescription("What to do if the path holds data: error (the default), overwrite all of it, "
                + "overwritePartitions that get rows, or append.")
        @Nullable
        OutputMode mode,

        @JsonPropertyDescription("The columns that become key=value folders.")
        @Size(max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> partitionBy,

        @JsonPropertyDescription("The order of the rows within each file.") @Size(max = Limits.MAX_LIST_ITEMS) @Nullable
        List<String> sortBy,

        @JsonPropertyDescription("The size at which a file is ended and the next begun: 128Mi.")
        @Pattern(Quantities.PATTERN)
        @Nullable
        String targetFileSize,

        @JsonPropertyDescription("How the files are spelled.") @Nullable
        FileOptions options) {}
