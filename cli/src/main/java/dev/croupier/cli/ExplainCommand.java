package dev.croupier.cli;

import dev.croupier.cli.local.LocalJob;
import dev.croupier.coordinator.DryRun;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.driver.JavaProgram;
import dev.croupier.driver.Lineage;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.proto.Action;
import dev.croupier.proto.RunTasks;
import dev.croupier.storage.Storages;
import dev.croupier.table.StepsProgram;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code croupier explain}. */
@Command(name = "explain", description = "Shows each step's columns, the lineage and the stages. Runs nothing.")
final class ExplainCommand implements Callable<Integer> {
    private final PrintStream out;

    @Mixin
    JobOptions options = new JobOptions();

    ExplainCommand(PrintStream out) {
        this.out = out;
    }

    @Override
    public Integer call() throws IOException {
        try (LocalJob job = options.open()) {
            JobEnvironment environment = job.environment();
            try (Storages unused = environment.storages()) {
                if (job.spec().runsProgram()) {
                    printProgram(job.spec(), environment);
                } else {
                    print(StepsProgram.explain(
                            job.spec().stepsOrEmpty(), job.spec().parametersOrEmpty(), environment));
                }
            }
        }
        return Ending.COMPLETE;
    }

    private void printProgram(ShuffleJobSpec spec, JobEnvironment environment) throws IOException {
        try (JavaProgram.Checked program = JavaProgram.check(spec, environment)) {
            out.print("Program\n  " + program.type() + ", from "
                    + program.loader().classPath() + "\n");
            out.print("\nArguments\n"
                    + (program.args().isEmpty() ? "none" : String.join("\n", program.args())).indent(2));
            out.print(
                    "\nA program makes its lineage and its stages as it runs. To see them, print toDebugString() of a dataset.\n");
        }
    }

    private void print(StepsProgram.Explanation explanation) {
        out.print("Columns\n" + explanation.columns().indent(2));
        out.print("\nLineage\n");
        for (Dataset last : explanation.actions()) {
            out.print(last.toDebugString().indent(2));
        }
        out.print("\nStages\n");
        List<Action> actions =
                explanation.actions().stream().map(ExplainCommand::action).toList();
        DryRun.stages(actions).forEach(stage -> out.print(describe(stage).indent(2)));
    }

    private static Action action(Dataset last) {
        return Lineage.of(last)
                .setId(UUID.randomUUID().toString())
                .setRun(RunTasks.newBuilder()
                        .addAllPartitions(
                                IntStream.range(0, last.partitions()).boxed().toList()))
                .build();
    }

    private static String describe(DryRun.Stage stage) {
        String parents = stage.parents().stream().map(String::valueOf).collect(Collectors.joining(", "));
        String work = stage.skipped()
                ? "skipped, reusing stage " + parents
                : Progress.count(stage.tasks(), "task") + (parents.isEmpty() ? "" : ", after " + parents);
        return "Stage " + stage.id() + " (" + work + "): " + stage.name()
                + stage.choices().stream().map(choice -> "\n  " + choice).collect(Collectors.joining());
    }
}
