package dev.croupier.files.read;

import static java.util.Objects.requireNonNull;

import dev.croupier.commit.PartNames;
import dev.croupier.commit.WriteHistory;
import dev.croupier.files.Format;
import dev.croupier.files.csv.dialect.Author;
import dev.croupier.storage.Hive;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storages;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells who wrote a file. A name alone does not make it ours: its output must have a commit record too. */
final class Authors {
    /** As Spark and Hadoop, Glue and Redshift, Hive, and Snowflake name them. None writes a header unless asked to. */
    private static final Pattern ENGINE_PART =
            Pattern.compile("part-.*|.*[-_]part[-_](?:r-)?\\d+.*|\\d{6}_\\d+.*|data_\\d+_\\d+_\\d+\\..*");

    private final Storages storages;
    private final Map<Location, Optional<Written>> outputs = new HashMap<>();

    Authors(Storages storages) {
        this.storages = storages;
    }

    Author of(String path) {
        if (written(path).isPresent()) {
            return Author.CROUPIER;
        }
        return ENGINE_PART.matcher(new Location(path).name()).matches() ? Author.ENGINE : Author.ANYONE;
    }

    /** What their records say, if Croupier wrote all the files in one way, and in this format. */
    Written written(List<String> paths, Format format) {
        List<Written> all = paths.stream()
                .map(path -> written(path)
                        .filter(ours -> new Location(path).name().contains("." + format))
                        .orElse(Written.UNKNOWN))
                .distinct()
                .toList();
        return all.size() == 1 ? all.get(0) : Written.UNKNOWN;
    }

    private Optional<Written> written(String path) {
        Location file = new Location(path);
        return PartNames.OURS.matcher(file.name()).matches() ? writtenTo(file.parent()) : Optional.empty();
    }

    /** Asks about the topmost folder first, so that all the partitions of an output cost one look at its records. */
    private Optional<Written> writtenTo(Location folder) {
        if (!outputs.containsKey(folder)) {
            Optional<Written> above = Hive.parse(folder.name()).isPresent() && !folder.isRoot()
                    ? writtenTo(folder.parent())
                    : Optional.empty();
            outputs.put(
                    folder,
                    above.or(() -> WriteHistory.last(folder, storages)
                            .map(write -> new Written(write.columns(), write.options()))));
        }
        return requireNonNull(outputs.get(folder));
    }
}
