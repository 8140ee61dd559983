package dev.croupier.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.commit.PublishedOutput;
import dev.croupier.crd.Step;
import dev.croupier.duckdb.Database;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.Actions;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.ShuffleSizes;
import dev.croupier.sql.plan.Planner;
import dev.croupier.sql.plan.Policy;
import dev.croupier.storage.Parameters;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The driver's program for a job of steps. */
public final class StepsProgram {
    /**
     * What a job would do.
     *
     * @param columns each step with its columns, as text
     * @param actions the last dataset of each action, in order
     */
    public record Explanation(String columns, List<Dataset> actions) {}

    private StepsProgram() {}

    /**
     * Checks every step, stages every output, and only then publishes them. If the first rows of a read prove too few to
     * infer its columns from, it surveys them all and starts again.
     */
    public static List<PublishedOutput> run(
            List<Step> steps,
            Map<String, String> parameters,
            JobEnvironment environment,
            Actions actions,
            PrintStream out,
            Policy policy) {
        try (Database database = database(environment);
                Session session = database.connect()) {
            Surveys surveys = new Surveys(actions, session);
            while (true) {
                List<StepNode> ends;
                try {
                    ends = Optimizer.optimize(Analyzer.analyze(steps, parameters, environment, session, surveys::inform)
                            .ends());
                } catch (JobFailure failure) {
                    if (JobFiles.resumeOwnCommit(steps, new Parameters(parameters), environment.outputs())) {
                        return environment.outputs().published();
                    } else if (surveys.mayMendCheck(failure)) {
                        continue;
                    }
                    throw failure;
                }
                // What a plan that may be given up shows is held back, since the next could show other rows.
                ByteArrayOutputStream held = new ByteArrayOutputStream();
                PrintStream shown = surveys.mayBeNeeded() ? new PrintStream(held, true, UTF_8) : out;
                try {
                    return new Execution(ends, new Planner(environment, actions, policy), environment.outputs(), shown)
                            .run();
                } catch (RuntimeException failure) {
                    if (!surveys.mayMendRun(failure, ends)) {
                        throw failure;
                    }
                    held.reset();
                } finally {
                    out.print(held.toString(UTF_8));
                }
            }
        }
    }

    /** Checks and plans, with no task run and nothing written. */
    public static Explanation explain(List<Step> steps, Map<String, String> parameters, JobEnvironment environment) {
        List<Dataset> datasets = new ArrayList<>();
        Actions noting = new Actions() {
            @Override
            public <R extends Serializable> List<R> run(Dataset dataset, List<Integer> partitions, ResultCode<R> code) {
                datasets.add(dataset);
                return List.of();
            }

            @Override
            public List<ShuffleSizes> materialize(List<ShuffleDependency> shuffles) {
                return List.of();
            }
        };
        try (Database database = database(environment);
                Session session = database.connect()) {
            Analyzer.Analysis analysis =
                    Analyzer.analyze(steps, parameters, environment, session, (step, source) -> {});
            List<StepNode> ends = Optimizer.optimize(analysis.ends());
            new Publication(ends, environment.outputs()).check();
            PhysicalPlan plan = new PhysicalPlan(ends, new Planner(environment, noting, Policy.STANDARD));
            for (StepNode end : ends) {
                Dataset last = plan.relation(end).dataset();
                datasets.add(last);
            }
            StringBuilder columns = new StringBuilder();
            analysis.steps()
                    .forEach((label, node) -> columns.append(label)
                            .append(": ")
                            .append(Sql.list(node.schema().columns(), column -> column.name() + " " + column.type()))
                            .append('\n'));
            return new Explanation(columns.toString(), datasets);
        }
    }

    private static Database database(JobEnvironment environment) {
        return new Database(
                environment.driverMemory(),
                environment.scratch(),
                environment.storages().volumeFolders());
    }
}
