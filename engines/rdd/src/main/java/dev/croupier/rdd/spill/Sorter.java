package dev.croupier.rdd.spill;

import dev.croupier.rdd.records.Cursor;
import dev.croupier.rdd.records.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sorts any number of entries by their prefixes, keeping the order of equal ones. With the bucket as the prefix it
 * writes a shuffle, with the key's hash it groups, and with the start of the key it sorts.
 */
public final class Sorter extends Workspace.Holder {
    /** Each run that is being merged holds two blocks. */
    private static final int RUNS_AT_ONCE = 32;

    private static final int BYTES_TO_SORT_A_KEY = 40;

    private final Workspace workspace;
    private final Entry view = new Entry();
    private List<SortedRun> runs = new ArrayList<>();
    private SortBuffer buffer = new SortBuffer();
    private @Nullable Comparator<Object> ties;

    /** How many entries of the buffer have been read, or -1 while it is being filled. */
    private int read = -1;

    private @Nullable Cursor onDisk;

    public Sorter(Workspace workspace) {
        this.workspace = workspace;
    }

    /** Entries in the order of their keys. */
    public static Cursor byKey(Cursor entries, KeyOrder order, Workspace workspace) {
        Sorter sorter = new Sorter(workspace);
        Object first = null;
        for (Entry entry; (entry = entries.next()) != null; ) {
            Object key = workspace.codec().key(entry);
            first = first == null ? key : first;
            order.checkComparable(first, key);
            long toBreakTies = 0;
            if (!order.prefixIsAll(key)) {
                sorter.ties = order;
                toBreakTies = BYTES_TO_SORT_A_KEY + ObjectSize.of(key);
            }
            sorter.add(entry.withPrefix(order.prefix(key)), toBreakTies);
        }
        return sorter.sorted();
    }

    public void add(Entry entry) {
        add(entry, 0);
    }

    /** Ends the adding. */
    public Cursor sorted() {
        if (runs.isEmpty()) {
            buffer.sort(ties, workspace.codec());
            read = 0;
            return this::next;
        }
        spill();
        while (runs.size() > RUNS_AT_ONCE) {
            List<SortedRun> longer = new ArrayList<>();
            for (int from = 0; from < runs.size(); from += RUNS_AT_ONCE) {
                longer.add(SortedRun.of(
                        merge(runs.subList(from, Math.min(runs.size(), from + RUNS_AT_ONCE))), workspace.file()));
            }
            runs = longer;
        }
        return merge(runs);
    }

    @Override
    void spill() {
        if (read < 0) {
            buffer.sort(ties, workspace.codec());
            runs.add(SortedRun.of(buffer.from(0), workspace.file()));
        } else {
            onDisk = SortedRun.of(buffer.from(read), workspace.file()).read();
        }
        free();
    }

    private void add(Entry entry, long moreBytes) {
        workspace.pages().beforeUse();
        workspace.grow(this, buffer.add(entry, workspace.pages()) + moreBytes);
        if (buffer.count() == SortBuffer.MOST_ENTRIES) {
            spill();
        }
    }

    private @Nullable Entry next() {
        workspace.pages().beforeUse();
        if (onDisk != null) {
            return onDisk.next();
        }
        if (read < buffer.count()) {
            return buffer.get(read++, view);
        }
        free();
        return null;
    }

    private Cursor merge(List<SortedRun> some) {
        return new Merge(some, ties, workspace.codec());
    }

    private void free() {
        buffer = new SortBuffer();
        workspace.release(this);
    }
}
