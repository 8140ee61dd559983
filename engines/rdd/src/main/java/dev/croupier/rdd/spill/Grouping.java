package dev.croupier.rdd.spill;

import dev.croupier.api.Pair;
import dev.croupier.api.internal.Keys;
import dev.croupier.failure.TaskOutOfMemory;
import dev.croupier.rdd.records.Cursor;
import dev.croupier.rdd.records.Entry;
import dev.croupier.rdd.records.StoredValues;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the values of each key from one or more inputs. Neither the keys nor one key's values need fit in memory. */
public final class Grouping {
    /** One key's values from one input stay in memory up to this part of the task's limit. */
    private static final int SHARE = 16;

    private static final int OBJECT_OVERHEAD = 32;

    private final Workspace workspace;
    private final Sorter sorter;
    private int sides;

    public Grouping(Workspace workspace) {
        this.workspace = workspace;
        sorter = new Sorter(workspace);
    }

    /** Reads one more input to its end. */
    public Grouping add(Cursor entries) {
        for (Entry entry; (entry = entries.next()) != null; ) {
            Object key = workspace.codec().key(entry);
            sorter.add(entry.withPrefix(KeyGroups.prefix(Keys.hash(key), sides)));
        }
        sides++;
        return this;
    }

    /** Each key, in the order of the hashes, with its values from each input in the order in which they came. */
    public <K> Iterator<Pair<K, Group>> groups() {
        return new KeyGroups<>(sorter.sorted(), workspace.codec(), entry -> new Group().add(entry), Group::add);
    }

    /** The values of one key. */
    public final class Group {
        private final Values[] values = new Values[sides];

        @SuppressWarnings("unchecked") // The lineage knows the type, and the bytes do not.
        public <V> List<V> from(int side) {
            return values[side] == null ? new ArrayList<>(0) : (List<V>) values[side].toList();
        }

        private Group add(Entry entry) {
            int side = KeyGroups.side(entry);
            if (values[side] == null) {
                values[side] = new Values();
            }
            values[side].add(entry);
            return this;
        }
    }

    private final class Values {
        private List<Object> inMemory = new ArrayList<>(4);
        private long bytes;
        private @Nullable SortedRun onDisk;
        private long count;
        private long plainBytes;

        void add(Entry entry) {
            count++;
            plainBytes += entry.size();
            if (onDisk != null) {
                onDisk.add(entry);
                return;
            }
            inMemory.add(workspace.codec().value(entry));
            bytes += OBJECT_OVERHEAD + 4L * entry.size();
            if (bytes > workspace.limit() / SHARE) {
                onDisk = new SortedRun(workspace.file());
                for (Object value : inMemory) {
                    onDisk.add(workspace.codec().encodeToKeep(null, value));
                }
                inMemory = List.of();
            }
        }

        List<Object> toList() {
            if (onDisk == null) {
                return inMemory;
            }
            SortedRun run = onDisk;
            run.finish();
            return new StoredValues<>() {
                @Override
                public Iterator<Object> iterator() {
                    return run.read().decode(workspace.codec()::value);
                }

                @Override
                protected List<Object> load() {
                    if (plainBytes > workspace.limit() / 2) {
                        throw new TaskOutOfMemory(
                                "a group of " + count + " values and " + (plainBytes >> 20)
                                        + " MiB must be in memory to be cached, shuffled or collected as one record. Reduce or flatten it first",
                                null);
                    }
                    return new ArrayList<>(this);
                }

                @Override
                public int size() {
                    return (int) Math.min(count, Integer.MAX_VALUE);
                }
            };
        }
    }
}
