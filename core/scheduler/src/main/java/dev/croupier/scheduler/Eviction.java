package dev.croupier.scheduler;

import dev.croupier.scheduler.Stage.MapStage;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes room on a volume. What it deletes keeps its digest, and lineage rebuilds it if it is ever needed. */
record Eviction(StageGraph graph, StageFactory stages, MapOutputTracker tracker, Leftovers leftovers) {
    /** Frees this much if it can: unclaimed leftovers, then the least recently used shuffles that no stage needs. */
    void free(String volumeId, long bytes) {
        Set<StageKey> needed = stages.mapStages().stream()
                .filter(MapStage::isRead)
                .map(stage -> stage.key)
                .collect(Collectors.toSet());
        long freed = leftovers.evict(volumeId, needed);
        List<MapStage> idle = stages.mapStages().stream()
                .filter(stage -> !stage.isRead())
                .sorted(Comparator.comparingLong(stage -> stage.lastUse))
                .toList();
        for (MapStage stage : idle) {
            if (freed >= bytes) {
                return;
            }
            for (MapStatus output : tracker.onVolume(stage.shuffle.id(), volumeId)) {
                graph.remove(stage, output.id());
                freed += output.bytes();
            }
        }
    }
}
