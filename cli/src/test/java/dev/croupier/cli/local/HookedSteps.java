package dev.croupier.cli.local;

import dev.croupier.crd.DriverSpec;
import dev.croupier.driver.ActionGraph;
import dev.croupier.driver.DriverProgram;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.DriverActions;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.lineage.UserClasses;
import dev.croupier.planner.task.WriteCode;
import dev.croupier.sql.SqlEngine;
import java.io.Serializable;
import java.util.List;

/** The real program of a steps job, whose tasks that write run a hook before and after their work. */
final class HookedSteps implements DriverProgram {
    private final Hook before;
    private final Hook after;

    /** Those of the latest action, nearest first. */
    volatile List<String> shuffles = List.of();

    HookedSteps(Hook before, Hook after) {
        this.before = before;
        this.after = after;
    }

    @Override
    public void run(DriverSpec spec, JobEnvironment environment, DriverActions actions) {
        new SqlEngine()
                .run(
                        spec,
                        environment,
                        new DriverActions() {
                            @Override
                            public <R extends Serializable> List<R> run(
                                    Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
                                shuffles = ActionGraph.of(dataset).lineage().shuffles().stream()
                                        .map(shuffle -> shuffle.handle().id())
                                        .toList();
                                return actions.run(
                                        dataset,
                                        partitions,
                                        code instanceof WriteCode ? hooked(before, code, after) : code);
                            }

                            @Override
                            public List<ShuffleSizes> materialize(List<ShuffleDependency> wanted) {
                                return actions.materialize(wanted);
                            }

                            @Override
                            public void share(UserClasses classes, ClassLoader loader) {
                                actions.share(classes, loader);
                            }
                        },
                        System.out);
    }

    private static <R extends Serializable> ResultCode<R> hooked(Hook before, ResultCode<R> code, Hook after) {
        return task -> {
            before.run(task);
            R result = code.run(task);
            after.run(task);
            return result;
        };
    }
}
