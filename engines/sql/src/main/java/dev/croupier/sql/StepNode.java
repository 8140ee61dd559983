package dev.croupier.sql;

import dev.croupier.duckdb.Schema;
import dev.croupier.sql.task.StepLabel;
import dev.croupier.sql.verbs.Filter;
import dev.croupier.sql.verbs.Limit;
import dev.croupier.sql.verbs.Select;
import dev.croupier.sql.verbs.Sort;
import dev.croupier.sql.verbs.Verb;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A checked step and its inputs. Nodes are compared by identity: one that is the input of two others is shared. */
final class StepNode {
    private final StepLabel step;
    private final Verb verb;
    private final List<StepNode> inputs;

    StepNode(StepLabel step, Verb verb, List<StepNode> inputs) {
        this.step = step;
        this.verb = verb;
        this.inputs = List.copyOf(inputs);
    }

    StepLabel step() {
        return step;
    }

    Verb verb() {
        return verb;
    }

    List<StepNode> inputs() {
        return inputs;
    }

    Schema schema() {
        return verb.schema();
    }

    /** Whether its rows are in the order of a sort. */
    boolean isSorted() {
        boolean keepsOrder = verb instanceof Select || verb instanceof Filter || verb instanceof Limit;
        return verb instanceof Sort || (keepsOrder && inputs.get(0).isSorted());
    }

    /** How many times each node upstream of {@code ends} is used. Inputs come before the nodes that use them. */
    static Map<StepNode, Integer> uses(List<StepNode> ends) {
        Map<StepNode, Integer> uses = new LinkedHashMap<>();
        ends.forEach(end -> end.countUse(uses));
        return uses;
    }

    private void countUse(Map<StepNode, Integer> uses) {
        if (!uses.containsKey(this)) {
            inputs.forEach(input -> input.countUse(uses));
        }
        uses.merge(this, 1, Integer::sum);
    }
}
