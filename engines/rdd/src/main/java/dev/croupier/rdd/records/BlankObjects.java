package dev.croupier.rdd.records;

import dev.croupier.api.internal.Instantiator;
import org.objenesis.ObjenesisStd;

/** Is listed in {@code META-INF/services}, since the API needs only the JDK. */
public final class BlankObjects implements Instantiator {
    @Override
    public Object blank(Class<?> type) {
        return new ObjenesisStd(false).newInstance(type);
    }
}
