package dev.croupier.sql.verbs;

import dev.croupier.crd.WindowStep;
import dev.croupier.duckdb.Schema;
import dev.croupier.failure.JobFailure;
import dev.croupier.sql.expression.Expression;
import dev.croupier.sql.expression.Functions;
import dev.croupier.sql.expression.Projection;
import dev.croupier.sql.expression.Scope;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Relation;
import dev.croupier.sql.task.StepLabel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Window functions, each over rows that share at least the step's keys. */
public record Window(
        Schema input,
        List<Expression> keys,
        Projection projection,
        @Nullable Integer partitions) implements Verb {

    public static Window check(WindowStep step, StepChecker checker) {
        List<Expression> keys = checker.keys(step.by());
        String definition = StepChecker.partitionBy(keys) + StepChecker.orderBy(checker.orderings(step.orderBy()));
        List<Expression> items = new ArrayList<>(List.of(checker.parser().own("*")));
        for (Expression compute : StepChecker.atLeastOne(
                StepChecker.each(step.compute(), text -> checker.parser().windowItem(text, definition)), "compute")) {
            checkWindows(compute, keys);
            checker.refuseRelianceOnSort(Functions.reliesOnRowOrder(compute), "Give the window an orderBy.");
            items.add(compute);
        }
        if (items.stream().noneMatch(item -> item.contains(node -> node.is("WINDOW")))) {
            throw JobFailure.invalidJob("compute has no window function. Write OVER w after it, as in sum(x) OVER w.");
        }
        return new Window(
                checker.input(),
                keys,
                checker.rowWise(items, Scope.of(checker.input()), checker.from()),
                StepChecker.partitions(step.partitions()));
    }

    private static void checkWindows(Expression compute, List<Expression> keys) {
        for (Expression node : compute.nodes()) {
            for (Expression key : node.is("WINDOW") ? keys : List.<Expression>of()) {
                if (node.part("partitions").stream().noneMatch(key::isSameAs)) {
                    throw JobFailure.invalidJob("`" + node + "` is not partitioned by " + key.sql()
                            + ", so it would see only one task's rows. Write OVER w, or give it a window step of its"
                            + " own.");
                }
            }
        }
    }

    @Override
    public Schema schema() {
        return projection.schema();
    }

    @Override
    public Set<String> needs(int input, Set<String> needed) {
        return Needs.plus(Needs.of(input, projection.reads(needed)), this.input, keys);
    }

    @Override
    public Optional<String> filterColumn(int input, String column) {
        return Needs.ifKey(column, this.input, keys);
    }

    /** Not repeatable, since rows that tie may be numbered another way. */
    @Override
    public Relation plan(Planner planner, StepLabel step, List<Relation> inputs, Set<String> needed) {
        return planner.group(step, inputs.get(0), needs(0, needed), keys, partitions)
                .map(step, schema(), from -> "SELECT " + projection.sql() + " FROM " + from)
                .unrepeatableIf(true);
    }
}
