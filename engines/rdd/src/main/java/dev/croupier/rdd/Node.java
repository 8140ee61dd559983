package dev.croupier.rdd;

import dev.croupier.api.Partitioner;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Dependency;
import dev.croupier.lineage.NarrowDependency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dataset of a program. It stays in the driver: only its operator goes to the tasks. */
final class Node<T> implements Dataset {
    private final Call call;
    private final int number;
    private final int partitions;
    private final List<Dependency> dependencies;
    private final @Nullable Partitioner partitioner;
    private final Operator<T> operator;

    Node(
            Call call,
            int partitions,
            List<? extends Dependency> dependencies,
            @Nullable Partitioner partitioner,
            Operator<T> operator) {
        this.call = call;
        this.number = call.job().nextDatasetNumber();
        this.partitions = partitions;
        this.dependencies = List.copyOf(dependencies);
        this.partitioner = partitioner;
        this.operator = operator;
    }

    @Override
    public String name() {
        return call.method();
    }

    @Override
    public String callSite() {
        return call.site();
    }

    @Override
    public int partitions() {
        return partitions;
    }

    @Override
    public List<Dependency> dependencies() {
        return dependencies;
    }

    @Override
    public long storageBytes() {
        return operator instanceof TextInput.Lines lines ? lines.seekableBytes() : 0;
    }

    /** Its place among the datasets that the program has made. */
    int number() {
        return number;
    }

    @Nullable
    Partitioner partitioner() {
        return partitioner;
    }

    /** For a dataset that has just one. */
    Node<?> parent() {
        return (Node<?>) dependencies.get(0).parent();
    }

    /** The same operator over another parent. */
    Node<T> over(Node<?> otherParent) {
        return new Node<>(call, partitions, List.of(new NarrowDependency(otherParent)), null, operator);
    }

    boolean isPartitionedBy(Partitioner wanted) {
        return wanted.equals(partitioner);
    }

    Operator<T> operator() {
        return operator;
    }
}
