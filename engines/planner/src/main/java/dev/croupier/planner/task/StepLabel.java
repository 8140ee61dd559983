package dev.croupier.planner.task;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How messages name a step: {@code step 3 "totals" (aggregate)}. Steps are numbered from 1, and a table is number 0. */
public record StepLabel(int number, @Nullable String name, String verb) implements Serializable {
    /** For the read of one of the job's tables, or of a quoted path. */
    public static StepLabel table(String name) {
        return new StepLabel(0, name, "read");
    }

    /** Names steps of which any may be the one that is meant. */
    static String oneOf(List<StepLabel> steps) {
        List<String> names = steps.stream()
                .distinct()
                .sorted(Comparator.comparingInt(StepLabel::number))
                .map(StepLabel::toString)
                .toList();
        return names.size() <= 4 ? String.join(" or ", names) : names.get(0) + " to " + names.get(names.size() - 1);
    }

    /** Whether its operators make the rows that it hands on. Those of the others scan, check or format. */
    public boolean computesRows() {
        return !List.of("read", "assert", "show").contains(verb);
    }

    public String place() {
        return (number == 0 ? "table" : "step " + number) + (name == null ? "" : " \"" + name + "\"");
    }

    @Override
    public String toString() {
        return place() + " (" + verb + ")";
    }
}
