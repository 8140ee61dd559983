package dev.croupier.ui.report;

import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.crd.StageStatus;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Keeps the stages that have ended, since the status of a long job lists only the latest. */
public final class StageHistory {
    /** More than a page can show usefully. */
    private static final int MOST_STAGES = 1000;

    private final Map<Integer, StageStatus> ended = new TreeMap<>();

    public void add(ShuffleJobStatus status) {
        for (StageStatus stage : status.stagesOrEmpty()) {
            if (stage.completionTime() != null && ended.size() < MOST_STAGES) {
                ended.put(stage.id(), stage);
            }
        }
    }

    /** All that have been seen, in order, as {@code last} has them where it does. */
    public List<StageStatus> through(ShuffleJobStatus last) {
        Map<Integer, StageStatus> all = new TreeMap<>(ended);
        last.stagesOrEmpty().forEach(stage -> all.put(stage.id(), stage));
        return List.copyOf(all.values());
    }
}
