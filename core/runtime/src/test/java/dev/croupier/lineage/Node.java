package dev.croupier.lineage;

import java.util.List;

/** A dataset that is only its place in a lineage. */
public final class Node implements Dataset {
    private final String name;
    private final int partitions;
    private final List<Dependency> dependencies;

    public Node(String name, int partitions, Dependency... dependencies) {
        this.name = name;
        this.partitions = partitions;
        this.dependencies = List.of(dependencies);
    }

    public Dependency narrow() {
        return new NarrowDependency(this);
    }

    public ShuffleDependency shuffled(int buckets) {
        String mark = name;
        return new ShuffleDependency(this, buckets, (task, writer) -> writer.addRecords(mark.length(), 0));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String callSite() {
        return "here";
    }

    @Override
    public int partitions() {
        return partitions;
    }

    @Override
    public List<Dependency> dependencies() {
        return dependencies;
    }
}
