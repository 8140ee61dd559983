package dev.croupier.rdd.spill;

import dev.croupier.rdd.records.Codec;
import dev.croupier.rdd.records.Cursor;
import dev.croupier.rdd.records.Entry;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Sorted runs as one. Of equal entries, those of the earlier run come first. */
final class Merge implements Cursor {
    private final Codec codec;
    private final @Nullable Comparator<Object> ties;
    private final PriorityQueue<Head> heads = new PriorityQueue<>(this::compare);
    private @Nullable Head current;

    Merge(List<SortedRun> runs, @Nullable Comparator<Object> ties, Codec codec) {
        this.codec = codec;
        this.ties = ties;
        for (int i = 0; i < runs.size(); i++) {
            Head head = new Head(runs.get(i).read(), i);
            if (head.advance()) {
                heads.add(head);
            }
        }
    }

    @Override
    public @Nullable Entry next() {
        if (current != null && current.advance()) {
            if (heads.isEmpty() || compare(current, heads.element()) < 0) {
                return current.entry;
            }
            heads.add(current);
        }
        current = heads.poll();
        return current == null ? null : current.entry;
    }

    private int compare(Head first, Head second) {
        int order = Long.compareUnsigned(first.entry.prefix(), second.entry.prefix());
        if (order == 0 && ties != null) {
            order = ties.compare(first.key(), second.key());
        }
        return order != 0 ? order : Integer.compare(first.run, second.run);
    }

    private final class Head {
        private final Cursor entries;
        private final int run;
        private Entry entry = new Entry();
        private @Nullable Object key;

        Head(Cursor entries, int run) {
            this.entries = entries;
            this.run = run;
        }

        boolean advance() {
            Entry next = entries.next();
            key = null;
            if (next != null) {
                entry = next;
            }
            return next != null;
        }

        Object key() {
            if (key == null) {
                key = codec.key(entry);
            }
            return key;
        }
    }
}
