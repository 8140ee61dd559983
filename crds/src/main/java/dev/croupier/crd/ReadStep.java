package dev.croupier.crd;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verb {@code read}. */
@ValidationRule(value = "has(self.path) != has(self.paths)", message = "a read needs either path or paths")
public record ReadStep(
        @JsonPropertyDescription("A file, folder or glob: VOLUME/PATH or s3://BUCKET/KEY. Folders are read "
                + "recursively, without names that start with _ or a dot.")
        @Size(min = 1, max = Limits.MAX_PATH_LENGTH)
        @Nullable
        String path,

        @JsonPropertyDescription("Several paths, in place of path.")
        @Size(min = 1, max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> paths,

        @JsonPropertyDescription("csv, json (JSON Lines), parquet, or text, whose one column is line. By default, from"
                + " the extension.")
        @Nullable
        FileFormat format,

        @JsonPropertyDescription("The columns to read, each a name and a type: zip VARCHAR. The item \"*\" stands for "
                + "all the others, with inferred types. By default, all.")
        @Size(max = Limits.MAX_LIST_ITEMS)
        @Nullable
        List<String> columns,

        @JsonPropertyDescription(
                "The least number of partitions to cut the input into, as far as its files can be " + "cut.")
        @Min(1)
        @Max(Limits.MAX_PARTITIONS)
        @Nullable
        Integer minPartitions,

        @JsonPropertyDescription("The name of an added column that holds each row's file.")
        @Size(min = 1, max = Limits.MAX_NAME_LENGTH)
        @Nullable
        String filenameColumn,

        @JsonPropertyDescription(
                "Whether a path with no files gives no rows instead of failing the job. False by " + "default.")
        @Nullable
        Boolean allowEmpty,

        @JsonPropertyDescription("Sets malformed rows aside instead of failing the job.") @Nullable
        BadRows badRows,

        @JsonPropertyDescription("How the files are spelled.") @Nullable
        FileOptions options) {}
