package dev.croupier.coordinator.status;

import dev.croupier.crd.StageStatus;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows out of each step of a stage. A task that is computed again gives the same rows, and so counts once. */
final class StepRowTotals {
    private final Map<String, Long> rows = new LinkedHashMap<>();
    private final BitSet counted = new BitSet();
    private boolean hasGap;

    void add(int task, Map<String, Long> ofTask) {
        if (!counted.get(task)) {
            counted.set(task);
            ofTask.forEach((step, more) -> {
                if (rows.size() < StatusLimits.STAGE_STEPS || rows.containsKey(step)) {
                    rows.merge(step, more, Long::sum);
                }
            });
        }
    }

    /** For a task that ran under an earlier operator, which took its counts with it. */
    void adopt(int task) {
        hasGap |= !counted.get(task);
    }

    /** Empty if the totals would be too low. */
    List<StageStatus.StepRows> list() {
        return hasGap
                ? List.of()
                : rows.entrySet().stream()
                        .map(step -> new StageStatus.StepRows(
                                Texts.cut(step.getKey(), StatusLimits.STAGE_NAME_BYTES), step.getValue()))
                        .toList();
    }
}
