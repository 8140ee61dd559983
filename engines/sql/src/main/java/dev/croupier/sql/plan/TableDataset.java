package dev.croupier.sql.plan;

import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.Dependency;
import dev.croupier.sql.task.StepLabel;
import java.util.List;
import java.util.stream.Stream;

/** A step's rows, or one half of them on either side of its shuffle, as a node of the lineage. */
public final class TableDataset implements Dataset {
    private final StepLabel step;
    private final int partitions;
    private final List<Dependency> dependencies;
    private final List<String> choices;

    TableDataset(StepLabel step, int partitions, List<? extends Dependency> dependencies) {
        this(step, partitions, dependencies, List.of());
    }

    private TableDataset(
            StepLabel step, int partitions, List<? extends Dependency> dependencies, List<String> choices) {
        this.choices = choices;
        this.step = step;
        this.partitions = partitions;
        this.dependencies = List.copyOf(dependencies);
    }

    /** A node to take this one's place, which tells of more choices. Each is a phrase with the step as its subject. */
    TableDataset noting(List<String> more) {
        Stream<String> sentences = more.stream().map(choice -> step + " " + choice);
        return new TableDataset(
                step,
                partitions,
                dependencies,
                Stream.concat(choices.stream(), sentences).toList());
    }

    @Override
    public List<String> choices() {
        return choices;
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
