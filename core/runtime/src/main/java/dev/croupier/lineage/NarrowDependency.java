package dev.croupier.lineage;

/** The parent is computed inside the same task. */
public record NarrowDependency(Dataset parent) implements Dependency {}
