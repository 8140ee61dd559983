package dev.croupier.planner.algebra;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import java.util.List;
import java.util.stream.IntStream;

/** The result of a query: its plan, and the attribute and the name of each of its columns. */
public record Relation(PlanNode node, List<Attribute> attributes, List<String> names) {
    public Schema schema() {
        return new Schema(IntStream.range(0, names.size())
                .mapToObj(i -> new Column(names.get(i), attributes.get(i).type()))
                .toList());
    }

    /** The same columns of another plan. */
    public Relation of(PlanNode other) {
        return new Relation(other, attributes, names);
    }
}
