package dev.croupier.lineage;

import java.io.Serializable;
import java.util.List;

/** How a driver's program has work done. Each call blocks, and throws if the action fails. */
public interface Actions {
    /** Runs {@code code} on the given partitions, and returns the accepted attempts' results in that order. */
    <R extends Serializable> List<R> run(Dataset dataset, List<Integer> partitions, ResultCode<R> code);

    /**
     * As {@link #run}, for code that looks only at the first rows, like {@code first} and {@code take}. If it needs one
     * partition and no shuffle, it runs in the driver, with the driver's memory, and no executor is started.
     */
    default <R extends Serializable> List<R> take(Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
        return run(dataset, partitions, code);
    }

    /**
     * Runs the maps of these shuffles side by side, and returns their sizes in that order. Later actions read those
     * outputs, and compute again what has been lost by then.
     */
    List<ShuffleSizes> materialize(List<ShuffleDependency> shuffles);
}
