package dev.croupier.lineage;

/** How a dataset depends on one parent. */
public sealed interface Dependency permits NarrowDependency, ShuffleDependency {
    Dataset parent();
}
