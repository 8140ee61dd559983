package dev.croupier.driver;

import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.proto.PublishedOutput;
import dev.croupier.table.StepsProgram;
import java.io.PrintStream;
import java.util.List;

/** The program of a job that has {@code spec.steps}. */
public final class Steps implements DriverProgram {
    private final PrintStream out;

    /** Prints what {@code show} shows on {@code out}. */
    public Steps(PrintStream out) {
        this.out = out;
    }

    @Override
    public List<PublishedOutput> run(ShuffleJobSpec spec, JobEnvironment environment, DriverActions actions) {
        try {
            return StepsProgram.run(spec.stepsOrEmpty(), spec.parametersOrEmpty(), environment, actions, out).stream()
                    .map(Steps::message)
                    .toList();
        } finally {
            out.flush();
        }
    }

    static PublishedOutput message(dev.croupier.commit.PublishedOutput output) {
        return PublishedOutput.newBuilder()
                .setPath(output.path())
                .setRows(output.rows())
                .setFiles(output.files())
                .setBytes(output.bytes())
                .build();
    }
}
