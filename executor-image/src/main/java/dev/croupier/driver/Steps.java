package dev.croupier.driver;

import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.table.StepsProgram;
import java.io.PrintStream;

/** The program of a job that has {@code spec.steps}. */
public final class Steps implements DriverProgram {
    private final PrintStream out;

    /** Prints what {@code show} shows on {@code out}. */
    public Steps(PrintStream out) {
        this.out = out;
    }

    @Override
    public void run(ShuffleJobSpec spec, JobEnvironment environment, DriverActions actions) {
        environment.outputs().work().describe(spec);
        try {
            StepsProgram.run(spec.stepsOrEmpty(), spec.parametersOrEmpty(), environment, actions, out);
        } finally {
            out.flush();
        }
    }
}
