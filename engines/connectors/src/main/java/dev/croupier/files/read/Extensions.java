package dev.croupier.files.read;

import dev.croupier.crd.FileFormat;
import dev.croupier.failure.JobFailure;
import dev.croupier.lines.Compression;
import java.util.List;
import java.util.Locale;

/** Tells the format of files by their names. */
final class Extensions {
    private Extensions() {}

    /** The one format that all the paths have. */
    static FileFormat formatOfAll(List<String> paths) {
        FileFormat first = formatOf(paths.get(0));
        for (String path : paths) {
            if (formatOf(path) != first) {
                throw JobFailure.invalidJob(paths.get(0) + " is " + first + " but " + path + " is " + formatOf(path)
                        + ". Narrow the path with a glob, or set format");
            }
        }
        return first;
    }

    private static FileFormat formatOf(String path) {
        String name = Compression.of(path) == Compression.NONE ? path : path.replaceFirst("\\.\\w+$", "");
        return switch (name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "csv", "tsv" -> FileFormat.CSV;
            case "json", "jsonl", "ndjson" -> FileFormat.JSON;
            case "parquet", "parq" -> FileFormat.PARQUET;
            case "txt", "text", "log" -> FileFormat.TEXT;
            default ->
                throw JobFailure.invalidJob(
                        "the name of " + path + " does not tell its format. Set format to csv, json, parquet or text");
        };
    }
}
