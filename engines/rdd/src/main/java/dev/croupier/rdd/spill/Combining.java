package dev.croupier.rdd.spill;

import com.google.common.collect.AbstractIterator;
import dev.croupier.api.Pair;
import dev.croupier.api.internal.Keys;
import dev.croupier.rdd.records.Codec;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Combines in a hash table while that fits. Combiners that were spilled are sorted by hash, and merged as they meet. */
public final class Combining<K, V, C> extends AbstractIterator<Pair<K, C>> {
    private final Combiner<V, C> combiner;
    private final Codec codec;
    private final Sorter sorter;
    private final CombiningMap<K, V, C> table;
    private boolean spilled;
    private @Nullable Iterator<Pair<K, C>> merged;

    /** Reads all the input. Keys then come in the order of their hashes, whether or not any were spilled. */
    public Combining(Iterator<Pair<K, V>> input, Combiner<V, C> combiner, Workspace workspace) {
        this.combiner = combiner;
        codec = workspace.codec();
        sorter = new Sorter(workspace);
        table = new CombiningMap<>(workspace, combiner, this::overflow);
        table.addAll(input);
        table.sortByHash();
    }

    @Override
    protected @Nullable Pair<K, C> computeNext() {
        if (!spilled) {
            Pair<K, C> next = table.take();
            return next == null ? endOfData() : next;
        }
        if (merged == null) {
            table.spill();
            merged = new KeyGroups<K, C>(
                    sorter.sorted(),
                    codec,
                    codec::value,
                    (soFar, entry) -> combiner.merge().apply(soFar, codec.value(entry)));
        }
        return merged.hasNext() ? merged.next() : endOfData();
    }

    private void overflow(K key, C combined) {
        spilled = true;
        sorter.add(codec.encodeToKeep(key, combined).withPrefix(KeyGroups.prefix(Keys.hash(key), 0)));
    }
}
