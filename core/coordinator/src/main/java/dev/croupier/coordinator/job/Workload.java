package dev.croupier.coordinator.job;

import dev.croupier.crd.BadRows;
import dev.croupier.crd.ReadStep;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.Step;
import dev.croupier.crd.StepKind;
import dev.croupier.crd.WriteStep;
import dev.croupier.protocol.EngineKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What is known of a job from its spec alone. This is the one place that tells steps from a program. */
public sealed interface Workload {
    static Workload of(ShuffleJobSpec spec) {
        return spec.program() == null ? new Steps(spec.stepsOrEmpty()) : new Program();
    }

    EngineKind engine();

    boolean mayShuffle();

    boolean isSureToShuffle();

    /** Whether it may run more actions after a commit. */
    boolean goesOnAfterACommit();

    /** The paths that it writes, as the spec spells them, or nothing if only running it tells. */
    Optional<List<String>> outputPaths();

    /** A job of {@code spec.steps}. */
    record Steps(List<Step> steps) implements Workload {
        @Override
        public EngineKind engine() {
            return EngineKind.SQL;
        }

        @Override
        public boolean mayShuffle() {
            return isSureToShuffle();
        }

        @Override
        public boolean isSureToShuffle() {
            return steps.stream().flatMap(step -> StepKind.of(step).stream()).anyMatch(StepKind::shuffles);
        }

        @Override
        public boolean goesOnAfterACommit() {
            return false;
        }

        @Override
        public Optional<List<String>> outputPaths() {
            return Optional.of(steps.stream()
                    .flatMap(step -> Stream.concat(
                            Optional.ofNullable(step.write()).map(WriteStep::path).stream(),
                            Optional.ofNullable(step.read()).map(ReadStep::badRows).map(BadRows::path).stream()))
                    .toList());
        }
    }

    /** A job of {@code spec.program}. */
    record Program() implements Workload {
        @Override
        public EngineKind engine() {
            return EngineKind.RDD;
        }

        @Override
        public boolean mayShuffle() {
            return true;
        }

        @Override
        public boolean isSureToShuffle() {
            return false;
        }

        @Override
        public boolean goesOnAfterACommit() {
            return true;
        }

        @Override
        public Optional<List<String>> outputPaths() {
            return Optional.empty();
        }
    }
}
