package dev.croupier.storage;

import dev.croupier.failure.JobFailure;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * What a path to read stands for below its {@code base}, the part before the first wildcard: all that matches, and all
 * in the folders that match, but for hidden names.
 */
final class Glob {
    private static final String ANY_DEPTH = "**";
    private static final Pattern WILDCARD = Pattern.compile("[*?]|\\[.+]|\\{.*}");

    private final Location base;
    private final List<String> names;
    private final List<PathMatcher> patterns;

    private Glob(Location base, List<String> names) {
        this.base = base;
        this.names = names;
        this.patterns = names.stream().map(Glob::compile).toList();
    }

    static Glob literal(Location location) {
        return new Glob(location.withKey(location.key()), List.of());
    }

    static Glob parse(Location location) {
        List<String> names = location.names();
        int fixed = 0;
        while (fixed < names.size() && !WILDCARD.matcher(names.get(fixed)).find()) {
            fixed++;
        }
        try {
            return new Glob(
                    location.withKey(String.join("/", names.subList(0, fixed))), names.subList(fixed, names.size()));
        } catch (PatternSyntaxException e) {
            throw JobFailure.invalidJob("the path " + location + " is not a valid glob: check its [ ] and { }");
        }
    }

    Location base() {
        return base;
    }

    boolean isLiteral() {
        return names.isEmpty();
    }

    boolean matches(String relative) {
        return statesAfter(relative).get(names.size());
    }

    /** Whether this path, or one below it, could match. */
    boolean reaches(String relative) {
        return !statesAfter(relative).isEmpty();
    }

    /** Each state is a count of the glob's names that the path could have used up. */
    private BitSet statesAfter(String relative) {
        BitSet states = new BitSet();
        enter(states, 0);
        for (String name : Location.names(relative)) {
            if (Hive.isPlaceholder(name)) {
                return new BitSet();
            }
            BitSet next = new BitSet();
            boolean hidden = Hive.isHidden(name);
            states.stream().forEach(state -> {
                if (state == names.size() || names.get(state).equals(ANY_DEPTH)) {
                    if (!hidden) {
                        enter(next, state);
                    }
                } else if ((!hidden || names.get(state).charAt(0) == name.charAt(0))
                        && patterns.get(state).matches(VolumeMounts.resolve(Path.of(""), name, name))) {
                    enter(next, state + 1);
                }
            });
            states = next;
        }
        return states;
    }

    private void enter(BitSet states, int state) {
        states.set(state);
        if (state < names.size() && names.get(state).equals(ANY_DEPTH)) {
            enter(states, state + 1);
        }
    }

    /** A backslash is a character like any other, and {@code [^a]} is {@code [!a]}. */
    private static PathMatcher compile(String name) {
        return FileSystems.getDefault()
                .getPathMatcher("glob:" + name.replace("\\", "\\\\").replace("[^", "[!"));
    }
}
