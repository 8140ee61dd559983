package dev.croupier.rdd;

import dev.croupier.rdd.records.Cursor;
import java.io.Serializable;
import java.util.Iterator;

/** How a task computes one partition of a dataset. It holds nothing of its parents, and is shared between threads. */
interface Operator<T> extends Serializable {
    Iterator<T> compute(int partition, Inputs inputs, Task task);

    /** The dataset's dependencies by their place, be they computed in this task or fetched. */
    interface Inputs {
        /** From a shuffle, these are pairs. */
        <R> Iterator<R> records(int dependency, int partition);

        /** The records of a dependency that has pairs, encoded. */
        Cursor entries(int dependency, int partition);
    }
}
