package dev.croupier.planner.algebra;

import dev.croupier.planner.task.StepLabel;
import org.jspecify.annotations.Nullable;

/**
 * The step that an operator comes from.
 *
 * @param partitions how many the step has asked to be shuffled into
 */
public record Origin(StepLabel step, @Nullable Integer partitions) {
    public static Origin of(StepLabel step) {
        return new Origin(step, null);
    }
}
