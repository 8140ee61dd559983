package dev.croupier.table.task;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** How messages name a step: {@code step 3 "totals" (aggregate)}. Steps are numbered from 1. */
public record StepLabel(int number, @Nullable String name, String verb) implements Serializable {
    public String place() {
        return "step " + number + (name == null ? "" : " \"" + name + "\"");
    }

    @Override
    public String toString() {
        return place() + " (" + verb + ")";
    }
}
