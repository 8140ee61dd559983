package dev.croupier.lineage;

import java.io.Serializable;
import java.util.List;

/** How a driver's program has work done. Each call blocks, and throws if the action fails. */
public interface Actions {
    /** Runs {@code code} on the given partitions, and returns the accepted attempts' results in that order. */
    <R extends Serializable> List<R> run(Dataset dataset, List<Integer> partitions, ResultCode<R> code);
}
