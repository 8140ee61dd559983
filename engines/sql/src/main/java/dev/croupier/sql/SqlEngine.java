package dev.croupier.sql;

import dev.croupier.crd.ProgramJson;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.duckdb.Preload;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.DriverActions;
import dev.croupier.lineage.Engine;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.local.DryRun;
import dev.croupier.sql.plan.Policy;
import java.io.PrintStream;
import java.util.stream.Collectors;

/** The engine of a job that has {@code spec.steps}. */
public final class SqlEngine implements Engine {
    @Override
    public void run(ShuffleJobSpec spec, JobEnvironment environment, DriverActions actions, PrintStream out) {
        environment.outputs().work().describe(ProgramJson.write(spec));
        try {
            StepsProgram.run(spec.stepsOrEmpty(), spec.parametersOrEmpty(), environment, actions, out, Policy.STANDARD);
        } finally {
            out.flush();
        }
    }

    @Override
    public String explain(ShuffleJobSpec spec, JobEnvironment environment) {
        StepsProgram.Explanation explanation =
                StepsProgram.explain(spec.stepsOrEmpty(), spec.parametersOrEmpty(), environment);
        String lineage =
                explanation.actions().stream().map(Dataset::toDebugString).collect(Collectors.joining("\n"));
        String stages = DryRun.stages(explanation.actions()).stream()
                .map(DryRun.PlannedStage::toString)
                .collect(Collectors.joining("\n"));
        return "Columns\n" + explanation.columns().indent(2) + "\nLineage\n" + lineage.indent(2) + "\nStages\n"
                + stages.indent(2);
    }

    @Override
    public void preload(int threads) {
        Preload.databases(threads);
    }
}
