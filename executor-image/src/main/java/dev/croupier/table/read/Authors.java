package dev.croupier.table.read;

import dev.croupier.commit.PartNames;
import dev.croupier.storage.Hive;
import dev.croupier.storage.Location;
import dev.croupier.storage.Storages;
import dev.croupier.table.read.csv.Author;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Tells who wrote a file. A name alone does not make it ours: its output must have a commit record too. */
final class Authors {
    private static final Pattern RECORD = Pattern.compile("commit-\\d+");

    /** As Spark and Hadoop, Glue and Redshift, Hive, and Snowflake name them. None writes a header unless asked to. */
    private static final Pattern ENGINE_PART =
            Pattern.compile("part-.*|.*[-_]part[-_](?:r-)?\\d+.*|\\d{6}_\\d+.*|data_\\d+_\\d+_\\d+\\..*");

    private final Storages storages;
    private final Map<Location, Boolean> inOutput = new HashMap<>();

    Authors(Storages storages) {
        this.storages = storages;
    }

    Author of(String path) {
        Location file = new Location(path);
        if (PartNames.OURS.matcher(file.name()).matches() && isInOutput(file.parent())) {
            return Author.CROUPIER;
        }
        return ENGINE_PART.matcher(file.name()).matches() ? Author.ENGINE : Author.ANYONE;
    }

    /** Asks about the topmost folder first, so that all the partitions of an output cost one listing. */
    private boolean isInOutput(Location folder) {
        Boolean known = inOutput.get(folder);
        if (known == null) {
            known = (Hive.parse(folder.name()).isPresent() && !folder.isRoot() && isInOutput(folder.parent()))
                    || !storages.of(folder)
                            .list(folder.child("_croupier"), RECORD.asMatchPredicate())
                            .isEmpty();
            inOutput.put(folder, known);
        }
        return known;
    }
}
