package dev.croupier.rdd;

import dev.croupier.api.internal.Fields;
import dev.croupier.api.internal.Keys;
import dev.croupier.failure.FailureReason;
import dev.croupier.failure.JobFailure;
import dev.croupier.rdd.records.BlockBuilder;
import dev.croupier.rdd.records.Codec;
import dev.croupier.rdd.records.Entry;
import org.jspecify.annotations.Nullable;

/**
 * One key of a map task with the hash that it had there, which leads each segment. A {@code hashCode} that gives another
 * number for a copy or in another JVM would part equal keys in silence, and this shows it.
 */
record HashWitness(@Nullable Object key, int hash) {
    static final HashWitness NONE = new HashWitness(null, 0);

    /** Text and numbers cannot be at fault. */
    static HashWitness of(@Nullable Object key) {
        return key == null || Fields.isOfTheJdk(key.getClass()) ? NONE : new HashWitness(key, Keys.hash(key));
    }

    byte[] toBlock(Codec codec) {
        BlockBuilder block = new BlockBuilder(false);
        block.add(codec.encode(key, hash));
        return block.take();
    }

    static void check(Entry entry, Codec codec) {
        Object key = codec.key(entry);
        if (Keys.hash(key) != codec.<Integer>value(entry)) {
            throw new JobFailure(
                    FailureReason.PROGRAM_FAILED,
                    "the key " + key
                            + " has another hashCode after the shuffle than before, so equal keys would not meet."
                            + " Make the hashCode in " + key.getClass().getName()
                            + " depend only on fields that are not"
                            + " transient, and not on getClass() or on identity");
        }
    }
}
