package dev.croupier.sql;

import dev.croupier.crd.DriverSpec;
import dev.croupier.duckdb.Preload;
import dev.croupier.lineage.DriverActions;
import dev.croupier.lineage.Engine;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.local.DryRun;
import dev.croupier.planner.exchange.Policy;
import java.io.PrintStream;
import java.util.stream.Collectors;

/** The engine of a job that has {@code spec.steps}. */
public final class SqlEngine implements Engine {
    @Override
    public void run(DriverSpec spec, JobEnvironment environment, DriverActions actions, PrintStream out) {

        try {
            StepsProgram.run(spec, environment, actions, out, Policy.STANDARD);
        } finally {
            out.flush();
        }
    }

    @Override
    public String explain(DriverSpec spec, JobEnvironment environment) {
        StepsProgram.Explanation explanation = StepsProgram.explain(spec, environment);
        String stages = DryRun.stages(explanation.actions()).stream()
                .map(DryRun.PlannedStage::toString)
                .collect(Collectors.joining("\n"));
        return "Columns\n" + explanation.columns().indent(2) + "\nStages\n" + stages.indent(2);
    }

    @Override
    public void preload(int threads) {
        Preload.databases(threads);
    }
}
