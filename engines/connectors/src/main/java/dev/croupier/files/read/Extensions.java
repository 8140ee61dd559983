package dev.croupier.files.read;

import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import dev.croupier.lines.Compression;
import java.util.List;
import java.util.Locale;

/** Tells the format of files by their names. */
final class Extensions {
    private Extensions() {}

    /** The one format that all the paths have. */
    static Format formatOfAll(List<String> paths) {
        Format first = formatOf(paths.get(0));
        for (String path : paths) {
            if (formatOf(path) != first) {
                throw JobFailure.invalidJob(paths.get(0) + " is " + first + " but " + path + " is " + formatOf(path)
                        + ". Narrow the path with a glob, or set format");
            }
        }
        return first;
    }

    private static Format formatOf(String path) {
        String name = Compression.of(path) == Compression.NONE ? path : path.replaceFirst("\\.\\w+$", "");
        return switch (name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "csv", "tsv" -> Format.CSV;
            case "json", "jsonl", "ndjson" -> Format.JSON;
            case "parquet", "parq" -> Format.PARQUET;
            case "txt", "text", "log" -> Format.TEXT;
            default ->
                throw JobFailure.invalidJob(
                        "the name of " + path + " does not tell its format. Set format to csv, json, parquet or text");
        };
    }
}
