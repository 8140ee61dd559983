package dev.croupier.operator.pods;

import static java.util.Objects.requireNonNull;

import dev.croupier.crd.BadRows;
import dev.croupier.crd.ReadStep;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.Step;
import dev.croupier.crd.WriteStep;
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
        Set<String> named = spec.stepsOrEmpty().stream()
                .flatMap(WrittenVolumes::outputs)
                .flatMap(path -> root(path, spec.parametersOrEmpty()).stream())
                .collect(Collectors.toSet());
        return spec.volumesOrEmpty().stream()
                .filter(volume -> volume.claimName() != null)
                .filter(volume -> volume.readOnly() == null
                        ? spec.runsProgram() || named.contains(volume.name())
                        : !volume.readOnly())
                .map(volume -> requireNonNull(volume.name()))
                .collect(Collectors.toSet());
    }

    private static Stream<String> outputs(Step step) {
        return Stream.concat(
                Optional.ofNullable(step.write()).map(WriteStep::path).stream(),
                Optional.ofNullable(step.read()).map(ReadStep::badRows).map(BadRows::path).stream());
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
