package dev.croupier.rdd.records;

import java.util.AbstractList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Objects;

/**
 * A group that lies on disk. It is a list so that it equals, prints and hashes as the same group in memory does, and
 * it is encoded as one.
 */
public abstract class StoredValues<V> extends AbstractList<V> {
    @Override
    public abstract Iterator<V> iterator();

    /** A copy in memory. Throws at once if there is no room for it. */
    protected abstract List<V> load();

    @Override
    public V get(int index) {
        Objects.checkIndex(index, size());
        Iterator<V> values = iterator();
        for (int i = 0; i < index; i++) {
            values.next();
        }
        return values.next();
    }

    /** Only a copy can go backwards. */
    @Override
    public ListIterator<V> listIterator(int index) {
        return Collections.unmodifiableList(load()).listIterator(index);
    }
}
