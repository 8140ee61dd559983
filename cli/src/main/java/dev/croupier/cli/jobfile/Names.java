package dev.croupier.cli.jobfile;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.stream.IntStream;

/** Helps with a name that is not among the known ones. */
final class Names {
    private Names() {}

    /** A sentence that offers the nearest known name, or else lists them all. */
    static String hint(String given, Collection<String> known) {
        return known.stream()
                .filter(name -> distance(given, name) <= Math.max(1, (name.length() + 1) / 3))
                .min(Comparator.comparingInt(name -> distance(given, name)))
                .map(name -> "Did you mean " + name + "?")
                .orElse(known.isEmpty() ? "There are none." : "The choices are " + String.join(", ", known) + ".");
    }

    /** The Levenshtein distance, without letter case. */
    private static int distance(String first, String second) {
        String from = first.toLowerCase(Locale.ROOT);
        String to = second.toLowerCase(Locale.ROOT);
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
