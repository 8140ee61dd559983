package dev.croupier.cli.copy;

import dev.croupier.cli.cluster.Cluster;
import dev.croupier.cli.cluster.ClusterFault;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A place on a claim.
 *
 * @param names the path from the claim's root
 * @param ending what the user typed after the last slash: empty or a dot, where it is not a name
 */
public record ClaimPath(String claim, List<String> names, String ending) {
    /** As for scp, an argument is remote if it has a colon before any slash. */
    public static Optional<ClaimPath> parse(String argument) {
        int colon = argument.indexOf(':');
        if (colon < 0 || argument.lastIndexOf('/', colon) >= 0) {
            return Optional.empty();
        }
        String path = argument.substring(colon + 1);
        List<String> names = Stream.of(path.split("/", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .toList();
        if (names.contains("..")) {
            throw ClusterFault.refused("a path on a claim starts at its root, and cannot hold ..: " + argument);
        }
        String claim = Cluster.checkName("claim", argument.substring(0, colon));
        return Optional.of(new ClaimPath(claim, names, path.substring(path.lastIndexOf('/') + 1)));
    }

    /** Starts with {@code ./}, so that no command takes it for an option. */
    String relative() {
        return names.isEmpty() ? "." : "./" + String.join("/", names);
    }

    @Override
    public String toString() {
        return claim + ":" + String.join("/", names);
    }
}
