package dev.croupier.files.write;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Hive;
import dev.croupier.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The files that are at an output's path already, and that new parts will lie beside. */
record ExistingData(Location output, List<String> paths) {
    private static final Pattern KNOWN_EXTENSION = Pattern.compile("(\\.(parquet|csv|json|txt))(\\.gz|\\.zst)?$");

    /** Refuses another format or partitioning, after which no reader could read the whole. */
    void checkFits(FileLayout layout) {
        List<String> wanted = layout.keys().stream().map(Value::name).toList();
        for (String path : paths) {
            List<String> found =
                    partitions(path).stream().map(Hive.Partition::key).toList();
            if (!found.equals(wanted)) {
                throw misfit(path, "is partitioned by " + found + ", not " + wanted, "Set partitionBy to match");
            }
            if (!wanted.isEmpty() && folders(path).size() > wanted.size()) {
                throw misfit(path, "is in a folder that is no partition", "Move it");
            }
            Matcher extension = KNOWN_EXTENSION.matcher(path);
            if (extension.find() && !layout.format().extension().startsWith(extension.group(1))) {
                throw misfit(path, "is of another format", "Set format to match");
            }
        }
    }

    /** Refuses a folder such as {@code month=01}, which {@code month=1} would stand beside and not replace. */
    void checkSpelling(List<Value> keys, Session session) {
        for (int index = 0; index < keys.size(); index++) {
            Column key = keys.get(index).column();
            Map<String, String> pathsByValue = new HashMap<>();
            for (String path : paths) {
                Hive.Partition folder = partitions(path).get(index);
                if (folder.mayBeNull()) {
                    throw misfit(
                            path,
                            "may hold the rows whose " + key.name() + " is NULL, and would not be replaced",
                            "Rename that folder to " + Hive.folder(key.name(), null) + ", or to "
                                    + Hive.folder(key.name(), folder.value()) + " for the text");
                }
                String value = folder.value();
                if (value != null) {
                    pathsByValue.putIfAbsent(value, path);
                }
            }
            List<String> misspelt = session.query(
                    "SELECT text FROM unnest(CAST([%s] AS VARCHAR[])) t(text) WHERE CAST(TRY_CAST(text AS %s) AS VARCHAR) <> text"
                            .formatted(Sql.list(pathsByValue.keySet(), Sql::literal), key.type()),
                    row -> Objects.requireNonNull(pathsByValue.get(row.getString(1))));
            if (!misspelt.isEmpty()) {
                throw misfit(
                        misspelt.get(0),
                        "spells " + key.name() + " otherwise than " + key.type() + " does, and would not be replaced",
                        "Select " + key.name() + " as text in that spelling");
            }
        }
    }

    private static List<String> folders(String path) {
        List<String> names = List.of(path.split("/", -1));
        return names.subList(0, names.size() - 1);
    }

    private static List<Hive.Partition> partitions(String path) {
        return folders(path).stream().flatMap(name -> Hive.parse(name).stream()).toList();
    }

    private JobFailure misfit(String path, String fault, String advice) {
        return misfit(output + " holds " + path + ", which " + fault, advice);
    }

    static JobFailure misfit(String fault, String advice) {
        return new JobFailure(
                FailureReason.OUTPUT_EXISTS,
                fault + ". " + advice + ", write to another path, or set mode to overwrite");
    }
}
