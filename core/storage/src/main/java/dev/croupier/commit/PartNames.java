package dev.croupier.commit;

import dev.croupier.failure.JobFailure;
import dev.croupier.storage.Location;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** The names of an output's files, which must stay apart on a file system that ignores letter case too. */
public final class PartNames {
    public static final Pattern OURS = Pattern.compile("part-\\d+-\\p{XDigit}{16}\\..*");

    private PartNames() {}

    /** The path of each file below the output. They are numbered in order within each folder. */
    static List<String> of(List<Staged.File> files, String writeId, String extension) {
        // All numbers are of one width, or name order would not be number order.
        String format = "part-%0" + Math.max(5, String.valueOf(files.size() - 1).length()) + "d-%s%s";
        Map<String, Integer> counts = new HashMap<>();
        List<String> paths = new ArrayList<>();
        for (Staged.File file : files) {
            int number = counts.merge(fold(file.folder()), 1, Integer::sum) - 1;
            paths.add(file.folder() + String.format(Locale.ROOT, format, number, writeId, extension));
        }
        return paths;
    }

    /** For a volume that ignores case: refuses a new folder that it would merge with another, whose value differs. */
    static void checkApart(Location output, Collection<String> added, Collection<String> existing) {
        Map<String, String> seen = new HashMap<>();
        existing.stream().flatMap(OutputContents::foldersAbove).forEach(folder -> seen.put(fold(folder), folder));
        added.stream().sorted().flatMap(OutputContents::foldersAbove).forEach(folder -> {
            String other = seen.computeIfAbsent(fold(folder), unused -> folder);
            if (!other.equals(folder)) {
                throw JobFailure.badData(output + " is on a volume that ignores letter case, so " + folder + " and "
                        + other + " would be one folder. Give such values one spelling, as with lower(), or write to"
                        + " another volume");
            }
        });
    }

    private static String fold(String folder) {
        return Normalizer.normalize(folder, Normalizer.Form.NFD)
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT);
    }
}
