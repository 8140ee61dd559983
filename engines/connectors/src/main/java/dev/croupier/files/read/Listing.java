package dev.croupier.files.read;

import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.Format;
import dev.croupier.files.ReadSpec;
import dev.croupier.storage.Location;
import dev.croupier.storage.StoredFile;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The files that a step's paths stand for, in order, each once. */
record Listing(List<String> patterns, List<Location> locations, List<StoredFile> files, List<String> paths) {
    static Listing of(ReadSpec step, Function<List<String>, List<List<StoredFile>>> lister) {
        List<String> patterns = step.paths();
        List<Location> locations = new ArrayList<>();
        Map<String, StoredFile> files = new LinkedHashMap<>();
        Iterator<List<StoredFile>> listings = lister.apply(patterns).iterator();
        for (String pattern : patterns) {
            List<StoredFile> found = listings.next();
            if (found.isEmpty() && !step.allowEmpty()) {
                throw new JobFailure(
                        FailureReason.INPUT_NOT_FOUND,
                        "there is no file at " + pattern + " (names that start with _ or . are skipped)."
                                + " If that is to be expected, set allowEmpty");
            }
            found.forEach(file -> files.putIfAbsent(file.location().toString(), file));
            locations.add(new Location(pattern));
        }
        return new Listing(patterns, List.copyOf(locations), List.copyOf(files.values()), List.copyOf(files.keySet()));
    }

    Format format(ReadSpec step) {
        return step.format().orElseGet(() -> Extensions.formatOfAll(paths.isEmpty() ? patterns : paths));
    }
}
