package dev.croupier.storage;

import dev.croupier.failure.JobFailure;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * What a file, folder or glob stands for. Hidden names below the given path are skipped. A path that exists is taken as
 * it is, though it may look like a glob.
 *
 * @param base the part of the path before its first wildcard
 * @param files sorted by path, and none if nothing is there
 * @param logs the paths below the base of the files directly in the log folders that the search came by
 */
public record Found(Location base, List<StoredFile> files, List<String> logs) {
    private static final Pattern SLASH_IN_BRACES = Pattern.compile("\\{[^}]*/.*}");

    /** Takes a test for the name of a log folder. */
    public static Found at(Location path, Storage storage, Predicate<String> isLog) {
        Found literal = of(Glob.literal(path), storage, isLog);
        if (!literal.files.isEmpty()) {
            return literal;
        }
        if (SLASH_IN_BRACES.matcher(path.key()).find()) {
            throw JobFailure.invalidJob("the path " + path + " has a / between { and }. List such folders in paths");
        }
        Glob glob = Glob.parse(path);
        return glob.isLiteral() ? literal : of(glob, storage, isLog);
    }

    private static Found of(Glob glob, Storage storage, Predicate<String> isLog) {
        Location base = glob.base();
        Optional<StoredFile> single = glob.isLiteral() ? storage.status(base) : Optional.empty();
        // In a store, an empty object may stand for the folder of its name.
        if (single.filter(file ->
                        file.size() > 0 || storage.children(base).names().isEmpty())
                .isPresent()) {
            return new Found(base, List.of(single.get()), List.of());
        }
        Predicate<String> isLogFolder = path -> isLog.test(name(path)) && glob.reaches(parent(path));
        List<StoredFile> all = storage.list(
                base, path -> glob.reaches(path) || isLogFolder.test(path) || isLogFolder.test(parent(path)));
        return new Found(
                base,
                all.stream()
                        .filter(file -> glob.matches(file.location().below(base)))
                        .sorted(Comparator.comparing(file -> file.location().key()))
                        .toList(),
                all.stream()
                        .map(file -> file.location().below(base))
                        .filter(path -> isLog.test(name(parent(path))))
                        .toList());
    }

    private static String name(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
