package dev.croupier.simulator;

import dev.croupier.proto.Task;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The finished work that the job should still have, and the reason why any of it may be done again. */
final class Ledger {
    /** Why finished work may be done again. There are no other reasons. */
    enum Excuse {
        LOST,
        /** A map upstream of it was lost, and has run again with another outcome. */
        STALE,
        /** Its volume has been full. */
        EVICTABLE,
        /** Whoever accepted it is gone, and the evidence for it is missing, late or ambiguous. */
        UNPROVABLE
    }

    /** The output that counts for a task. */
    static final class Entry {
        final Output output;
        final long time;

        /** Null while it has to be kept. */
        Excuse excuse;

        /** It has to be adopted: what accepted it has since forgotten it. */
        boolean orphaned;

        /** The map whose change made it stale. */
        int staleFrom = -1;

        Entry(Output output, long time) {
            this.output = output;
            this.time = time;
        }
    }

    private final World world;
    private final Map<String, Entry> entries = new LinkedHashMap<>();

    /** Every map output that was written and that the coordinator has not had deleted. */
    private final List<Output> written = new ArrayList<>();

    Ledger(World world) {
        this.world = world;
    }

    static String key(Task task) {
        return (task.hasShuffle() ? task.getShuffle().getId() : task.getResult().getActionId()) + "/"
                + task.getPartition();
    }

    /** Null if no attempt at the task has counted. */
    Entry entry(Task task) {
        return entries.get(key(task));
    }

    List<Entry> entries() {
        return List.copyOf(entries.values());
    }

    Entry count(Output output) {
        Entry entry = new Entry(output, world.now());
        entries.put(key(output.task), entry);
        if (output.disk != null) {
            outdate(output);
            if (output.disk.destroyed || !output.disk.canServe(output.attemptId())) {
                excuse(entry, Excuse.LOST);
            }
        }
        // It may be made from a map that is lost already, and whose rival is yet to take its place.
        entries().stream()
                .filter(source -> source.excuse != null && source.output.disk != null)
                .flatMap(source -> rivals(source).stream())
                .forEach(this::outdate);
        return entry;
    }

    void written(Output file) {
        written.add(file);
        Entry entry = entry(file.task);
        if (entry == null) {
            return;
        }
        if (file.roll() != entry.output.roll()) {
            world.mark(Mark.MAP_DIFFERED);
            if (entry.orphaned) {
                excuse(entry, Excuse.UNPROVABLE);
            }
        }
        if (entry.excuse != null) {
            outdate(file);
        }
    }

    void discarded(Output file) {
        written.remove(file);
    }

    List<Output> writtenTo(Disk disk) {
        return written.stream().filter(file -> file.disk == disk).toList();
    }

    /** An orphan is also excused by the loss of its twin, which may be the one that was adopted. */
    void lose(Output file, Excuse excuse) {
        Entry entry = entry(file.task);
        if (entry != null && (entry.output == file || entry.orphaned)) {
            excuse(entry, excuse);
        }
    }

    /** Notes that an entry has to be proved anew, which needs one clear version of each map that it came from. */
    void orphan(Entry entry) {
        entry.orphaned = true;
        for (Entry source : entries.values()) {
            if (source.output.disk != null && entry.output.value.roll(source.output.map()) != 0) {
                if (source.excuse != null || (source.orphaned && isAmbiguous(source))) {
                    excuse(entry, Excuse.UNPROVABLE);
                    return;
                }
            }
        }
    }

    void excuse(Entry entry, Excuse excuse) {
        if (entry.excuse != null) {
            return;
        }
        entry.excuse = excuse;
        world.trace("oracle", () -> entry.output + " may run again: " + excuse);
        if (entry.output.disk == null) {
            return;
        }
        rivals(entry).forEach(this::outdate);
        for (Entry other : entries.values()) {
            if (other.orphaned && other.output.value.roll(entry.output.map()) != 0) {
                excuse(other, Excuse.UNPROVABLE);
            }
        }
    }

    /** The other versions of an entry's map that could take its place. */
    List<Output> rivals(Entry entry) {
        return written.stream()
                .filter(file -> file.map() == entry.output.map() && file.roll() != entry.output.roll())
                .toList();
    }

    /** Whether an inventory could offer another version of its map, or a damaged copy that was yet to be deleted. */
    private boolean isAmbiguous(Entry entry) {
        return !rivals(entry).isEmpty()
                || written.stream().anyMatch(file -> file.map() == entry.output.map() && file.damaged);
    }

    /** Excuses all that was made from another version of this file's map. */
    private void outdate(Output file) {
        for (Entry entry : entries.values()) {
            int roll = entry.output.value.roll(file.map());
            if (roll != 0 && roll != file.roll() && entry.excuse == null) {
                entry.staleFrom = file.map();
                excuse(entry, Excuse.STALE);
            }
        }
    }
}
