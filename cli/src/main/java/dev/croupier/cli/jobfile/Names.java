package dev.croupier.cli.jobfile;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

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

    private static int distance(String first, String second) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(first.toLowerCase(Locale.ROOT), second.toLowerCase(Locale.ROOT));
    }
}
