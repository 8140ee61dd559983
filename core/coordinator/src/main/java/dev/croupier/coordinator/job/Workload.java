package dev.croupier.coordinator.job;

import dev.croupier.crd.BadRows;
import dev.croupier.crd.DriverSpec;
import dev.croupier.crd.ReadStep;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.StepKind;
import dev.croupier.crd.WriteStep;
import dev.croupier.protocol.EngineKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What is known of a job from its spec alone, and all that a launcher needs of the difference between steps and a program.
 *
 * @param goesOnAfterACommit whether it may run more actions after one
 * @param outputPaths those that it writes, as the spec spells them, or nothing if only running it tells
 */
public record Workload(
        EngineKind engine,
        boolean mayShuffle,
        boolean isSureToShuffle,
        boolean goesOnAfterACommit,
        Optional<List<String>> outputPaths) {
    public static Workload of(ShuffleJobSpec spec) {
        if (spec.program() != null) {
            return new Workload(EngineKind.RDD, true, false, true, Optional.empty());
        }
        boolean shuffles = spec.stepsOrEmpty().stream()
                .flatMap(step -> StepKind.of(step).stream())
                .anyMatch(StepKind::shuffles);
        Stream<String> ofSteps = spec.stepsOrEmpty().stream()
                .flatMap(step -> Stream.concat(
                        Optional.ofNullable(step.write()).map(WriteStep::path).stream(),
                        Optional.ofNullable(step.read()).map(ReadStep::badRows).map(BadRows::path).stream()));
        Stream<String> ofTables = DriverSpec.of(spec).tablesOrEmpty().stream()
                .flatMap(table -> Optional.ofNullable(table.badRows()).map(BadRows::path).stream());
        List<String> paths = Stream.concat(ofSteps, ofTables).toList();
        boolean writesByName = spec.stepsOrEmpty().stream()
                .anyMatch(step -> step.write() != null && step.write().table() != null);
        return new Workload(
                EngineKind.SQL, shuffles, shuffles, false, writesByName ? Optional.empty() : Optional.of(paths));
    }
}
