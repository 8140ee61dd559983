package dev.croupier.rdd;

import dev.croupier.api.Pair;
import dev.croupier.rdd.spill.Combiner;
import dev.croupier.rdd.spill.CombiningMap;
import dev.croupier.rdd.spill.Workspace;
import java.io.Serializable;
import java.util.Iterator;
import java.util.function.BiConsumer;

/**
 * Whether a map task combines the values of a key before the shuffle. The reducer merges a key that comes twice. A task
 * tries on its first records. If that does not pay it lets many more pass, and tries again on twice as many, in case keys
 * recur only far apart.
 *
 * @param firstTrial how many records it tries on at first
 * @param leastMatching the share of them that must meet their key
 */
public record MapSideCombining(long firstTrial, double leastMatching) implements Serializable {
    /** Keys that are drawn evenly from 2 million just pay. */
    public static final MapSideCombining ADAPTIVE = new MapSideCombining(1 << 17, 1.0 / 32);

    private static final int PASSED_FOR_EACH_TRIED = 8;

    /** Gives {@code out} the combiners of each key in the order of their values. */
    <K, V, C> void combine(
            Iterator<Pair<K, V>> pairs, Combiner<V, C> combiner, Workspace workspace, BiConsumer<K, C> out) {
        CombiningMap<K, V, C> table = new CombiningMap<>(workspace, combiner, out);
        for (long trial = firstTrial; pairs.hasNext(); trial *= 2) {
            if ((double) table.add(pairs, trial) >= (double) trial * leastMatching) {
                table.addAll(pairs);
            }
            table.spill();
            for (long passed = 0; passed < PASSED_FOR_EACH_TRIED * trial && pairs.hasNext(); passed++) {
                Pair<K, V> pair = pairs.next();
                out.accept(pair.key(), combiner.create().apply(pair.value()));
            }
        }
    }
}
