package dev.croupier.operator.pods;

import static java.util.Objects.requireNonNull;

import dev.croupier.coordinator.job.Workload;
import dev.croupier.crd.ShuffleJobSpec;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the volumes that a job may write to, from its spec alone. The driver has the last word on each path. */
final class WrittenVolumes {
    private static final Pattern PARAMETER = Pattern.compile("(?<!\\$)\\$\\{([^}]*)}");

    private WrittenVolumes() {}

    /** Their names. What a program writes is not known, and {@code readOnly} overrules either way. */
    static Set<String> of(ShuffleJobSpec spec) {
        Optional<Set<String>> named = Workload.of(spec)
                .outputPaths()
                .map(paths -> paths.stream()
                        .flatMap(path -> root(path, spec.parametersOrEmpty()).stream())
                        .collect(Collectors.toSet()));
        return spec.volumesOrEmpty().stream()
                .filter(volume -> volume.claimName() != null)
                .filter(volume -> volume.readOnly() == null
                        ? named.map(names -> names.contains(volume.name())).orElse(true)
                        : !volume.readOnly())
                .map(volume -> requireNonNull(volume.name()))
                .collect(Collectors.toSet());
    }

    /** The first name is the volume, since the driver refuses a path that leaves it through {@code ..}. */
    private static Optional<String> root(String path, Map<String, String> parameters) {
        String filled = PARAMETER
                .matcher(path)
                .replaceAll(match -> Matcher.quoteReplacement(parameters.getOrDefault(match.group(1), "")));
        return Stream.of(filled.split("/", -1))
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .findFirst();
    }
}
