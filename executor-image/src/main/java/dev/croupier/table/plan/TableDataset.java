package dev.croupier.table.plan;

import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Dependency;
import java.util.List;

/** A step's rows, or one half of them on either side of its shuffle, as a node of the lineage. */
final class TableDataset implements Dataset {
    private final StepLabel step;
    private final int partitions;
    private final List<Dependency> dependencies;

    TableDataset(StepLabel step, int partitions, List<? extends Dependency> dependencies) {
        this.step = step;
        this.partitions = partitions;
        this.dependencies = List.copyOf(dependencies);
    }

    @Override
    public String name() {
        return step.verb();
    }

    @Override
    public String callSite() {
        return step.place();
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
