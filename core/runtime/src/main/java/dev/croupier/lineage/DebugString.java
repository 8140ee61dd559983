package dev.croupier.lineage;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Prints a lineage in Spark's layout. Unlike Spark's, its length grows only in step with the number of datasets. */
final class DebugString {
    /** Deeper shuffles are not indented further. */
    private static final int WIDEST_MARGIN = 200;

    /** A dataset to print after {@code lead}, with its parents after {@code margin}. */
    private record Line(Dataset dataset, String lead, String margin) {}

    private DebugString() {}

    static String of(Dataset last) {
        StringBuilder text = new StringBuilder();
        Set<Dataset> shown = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Line> stack = new ArrayDeque<>();
        stack.push(startOfStage(last, "", ""));
        while (!stack.isEmpty()) {
            Line line = stack.pop();
            Dataset dataset = line.dataset();
            List<Dependency> parents = dataset.dependencies();
            text.append(line.lead()).append(dataset.name()).append(" at ").append(dataset.callSite());
            if (shown.add(dataset)) {
                for (int i = parents.size() - 1; i >= 0; i--) {
                    stack.push(parent(parents.get(i), line.margin(), i == parents.size() - 1));
                }
            } else if (!parents.isEmpty()) {
                text.append(", as above");
            }
            text.append('\n');
        }
        return text.substring(0, text.length() - 1);
    }

    private static Line parent(Dependency dependency, String margin, boolean last) {
        if (dependency instanceof NarrowDependency) {
            return new Line(dependency.parent(), margin, margin);
        }
        String outer = margin.substring(0, Math.min(margin.lastIndexOf('|'), WIDEST_MARGIN));
        return startOfStage(dependency.parent(), outer + "+-", outer + (last ? "  " : "| "));
    }

    private static Line startOfStage(Dataset dataset, String lead, String margin) {
        String count = "(" + dataset.partitions() + ")";
        int middle = (count.length() - 1) / 2;
        return new Line(
                dataset, lead + count + " ", margin + " ".repeat(middle) + "|" + " ".repeat(count.length() - middle));
    }
}
