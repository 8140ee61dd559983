package dev.croupier.rdd;

import dev.croupier.api.Pair;
import dev.croupier.rdd.spill.Combiner;
import dev.croupier.rdd.spill.CombiningMap;
import dev.croupier.rdd.spill.Workspace;
import java.util.Iterator;
import java.util.Locale;
import java.util.function.BiConsumer;

/** Whether a map task combines the values of a key before the shuffle. The reducer merges a key that comes twice. */
enum MapSideCombining {
    /**
     * Tries on the first records. If hardly a key comes twice it lets many more pass, and tries again on twice as many,
     * in case keys recur only far apart.
     */
    ADAPTIVE,
    ALWAYS,
    NEVER;

    private static final long FIRST_TRIAL = 1 << 17;
    private static final int PASSED_FOR_EACH_TRIED = 8;

    /** A trial succeeds if one record in so many meets its key. Keys that are drawn evenly from 2 million just do. */
    private static final int RECORDS_FOR_EACH_MATCH = 32;

    /** Tests force a choice with the driver's system property. */
    static MapSideCombining chosen() {
        return valueOf(System.getProperty("croupier.combining", "adaptive").toUpperCase(Locale.ROOT));
    }

    /** Gives {@code out} the combiners of each key in the order of their values. */
    <K, V, C> void combine(
            Iterator<Pair<K, V>> pairs, Combiner<V, C> combiner, Workspace workspace, BiConsumer<K, C> out) {
        CombiningMap<K, V, C> table = new CombiningMap<>(workspace, combiner, out);
        for (long trial = FIRST_TRIAL; pairs.hasNext(); trial *= 2) {
            boolean reduces =
                    this == ALWAYS || (this == ADAPTIVE && table.add(pairs, trial) >= trial / RECORDS_FOR_EACH_MATCH);
            if (reduces) {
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
