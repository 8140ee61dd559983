package dev.croupier.sql.task;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How messages name a step: {@code step 3 "totals" (aggregate)}. Steps are numbered from 1. */
public record StepLabel(int number, @Nullable String name, String verb) implements Serializable {
    /** Names steps of which any may be the one that is meant. */
    static String oneOf(List<StepLabel> steps) {
        List<String> names = steps.stream()
                .distinct()
                .sorted(Comparator.comparingInt(StepLabel::number))
                .map(StepLabel::toString)
                .toList();
        return names.size() <= 4 ? String.join(" or ", names) : names.get(0) + " to " + names.get(names.size() - 1);
    }

    public String place() {
        return "step " + number + (name == null ? "" : " \"" + name + "\"");
    }

    @Override
    public String toString() {
        return place() + " (" + verb + ")";
    }
}
