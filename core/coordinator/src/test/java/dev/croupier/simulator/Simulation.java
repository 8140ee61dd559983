package dev.croupier.simulator;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.simulator.Stage.Trait;
import java.util.List;
import java.util.Optional;

/** Runs one seed to the end of its job, and judges that end. */
final class Simulation {
    /** Far more than the longest fault, followed by each of the coordinator's waits. */
    private static final long DEADLINE_MILLIS = Faults.CALM_FROM_MILLIS + 1_200_000;

    private Simulation() {}

    /** Runs without a trace, and only makes one, by running again, if the seed fails. */
    static World check(long seed) {
        try {
            return run(new World(seed, false));
        } catch (RuntimeException | AssertionError failure) {
            throw new AssertionError(
                    "Seed " + seed + " fails: " + failure.getMessage() + "\nTo run it alone: -DfirstSeed=" + seed
                            + " -Dseeds=1\n" + String.join("\n", trace(seed)),
                    failure);
        }
    }

    static List<String> trace(long seed) {
        World world = new World(seed, true);
        try {
            run(world);
        } catch (RuntimeException | AssertionError failure) {
            world.trace("VIOLATION", failure::getMessage);
        }
        return world.trace;
    }

    private static World run(World world) {
        OperatorModel.takeOver(world);
        while (!world.cluster.hasFinishedJob()) {
            if (world.now() > DEADLINE_MILLIS) {
                throw new Violation("the job does not end, though the faults have stopped");
            }
            world.timeline.step();
        }
        judge(world, world.cluster.status().orElseThrow());
        return world;
    }

    private static void judge(World world, ShuffleJobStatus status) {
        Optional<JobCondition> failure = status.holding(JobCondition.FAILED);
        String ending = failure.map(JobCondition::reason).orElse("Complete");
        String expected = expectedEnding(world, failure.isPresent());
        if (!ending.equals(expected)) {
            throw new Violation("the job should end as " + expected + ", but is " + ending
                    + failure.map(condition -> ": " + condition.message()).orElse(""));
        }
        if (failure.isEmpty() && !world.consistency.hasSeenTheRightOutput()) {
            throw new Violation("the job is complete, though no driver has run the whole program");
        }
        if (!world.operator.coordinator.job().snapshot().wanted().executors().isEmpty()) {
            throw new Violation("the job has ended, and still wants executors");
        }
    }

    /** Only the program can make a job fail, or the lack of a larger pod that it needs. */
    private static String expectedEnding(World world, boolean failed) {
        Trait trait = world.program.rounds().stream()
                .flatMap(List::stream)
                .flatMap(goal -> Program.upstream(goal).stream())
                .map(Stage::trait)
                .filter(each -> each != Trait.NONE)
                .findFirst()
                .orElse(Trait.NONE);
        return switch (trait) {
            case NONE, NEEDS_WHOLE_POD -> "Complete";
            case NEEDS_LARGER_POD ->
                failed && world.cluster.hasRefusedALargerPod
                        ? failing(world, Mark.FAILED_FOR_WANT_OF_LARGER_POD, "OutOfMemory")
                        : "Complete";
            case MEETS_BAD_DATA -> failing(world, Mark.FAILED_AT_ONCE, "BadData");
            case ALWAYS_THROWS -> failing(world, Mark.FAILED_OUT_OF_ATTEMPTS, "TaskFailed");
            case NEEDS_TOO_MUCH_MEMORY -> failing(world, Mark.FAILED_OUT_OF_MEMORY, "OutOfMemory");
            case FILLS_ANY_VOLUME -> failing(world, Mark.FAILED_DISK_FULL, "DiskFull");
        };
    }

    private static String failing(World world, Mark mark, String reason) {
        world.mark(mark);
        return reason;
    }
}
