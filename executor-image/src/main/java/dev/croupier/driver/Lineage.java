package dev.croupier.driver;

import com.google.protobuf.UnsafeByteOperations;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Dependency;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.proto.Action;
import dev.croupier.proto.LineageNode;
import dev.croupier.proto.Materialize;
import dev.croupier.proto.ShuffleDefinition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Describes a lineage to the scheduler, without recursion, since it may be of any depth. */
public final class Lineage {
    private final List<Dataset> datasets = new ArrayList<>();
    private final IdentityHashMap<Dataset, Integer> indexes = new IdentityHashMap<>();
    private final Set<String> shuffles = new HashSet<>();
    private final Action.Builder action = Action.newBuilder();

    private Lineage() {}

    /** An action with no goal yet, whose node 0 is {@code last}. */
    public static Action.Builder of(Dataset last) {
        Lineage lineage = new Lineage();
        lineage.index(last);
        return lineage.describe();
    }

    /** An action that materializes these shuffles. */
    public static Action.Builder of(List<ShuffleDependency> shuffles) {
        Lineage lineage = new Lineage();
        shuffles.forEach(lineage::define);
        return lineage.describe()
                .setMaterialize(Materialize.newBuilder()
                        .addAllShuffleIds(shuffles.stream()
                                .map(shuffle -> shuffle.handle().id())
                                .toList()));
    }

    private Action.Builder describe() {
        for (int next = 0; next < datasets.size(); next++) {
            add(datasets.get(next));
        }
        return action;
    }

    private void add(Dataset dataset) {
        LineageNode.Builder node = LineageNode.newBuilder()
                .setName(dataset.name())
                .setCallSite(dataset.callSite())
                .setPartitions(dataset.partitions())
                .addAllChoices(dataset.choices());
        for (Dependency dependency : dataset.dependencies()) {
            if (dependency instanceof ShuffleDependency shuffle) {
                node.addShuffleParents(shuffle.handle().id());
                define(shuffle);
            } else {
                node.addNarrowParents(index(dependency.parent()));
            }
        }
        action.addNodes(node);
    }

    private void define(ShuffleDependency shuffle) {
        if (shuffles.add(shuffle.handle().id())) {
            action.addShuffles(ShuffleDefinition.newBuilder()
                    .setShuffle(shuffle.handle().descriptor())
                    .setNode(index(shuffle.parent()))
                    .setCode(UnsafeByteOperations.unsafeWrap(shuffle.code())));
        }
    }

    private int index(Dataset dataset) {
        return indexes.computeIfAbsent(dataset, unseen -> {
            datasets.add(unseen);
            return datasets.size() - 1;
        });
    }
}
