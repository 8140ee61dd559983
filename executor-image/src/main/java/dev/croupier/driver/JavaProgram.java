package dev.croupier.driver;

import static java.util.Objects.requireNonNull;

import dev.croupier.api.JobContext;
import dev.croupier.crd.ProgramSettings;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.failure.JobFailure;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.program.ClassPath;
import dev.croupier.program.ProgramClass;
import dev.croupier.program.ProgramLoader;
import dev.croupier.rdd.RddContext;
import dev.croupier.storage.Parameters;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;

/** The program of a job that has {@code spec.program}. */
public final class JavaProgram implements DriverProgram {
    /** A program that has been found fit to start, and the jars that it came from. */
    public record Checked(ProgramLoader loader, ProgramClass type, List<String> args) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            loader.close();
        }
    }

    private final PrintStream out;

    /** Makes {@code out} the JVM's standard output while the program runs. */
    public JavaProgram(PrintStream out) {
        this.out = out;
    }

    /** Does all that can be done without running any of the program's code. */
    public static Checked check(ShuffleJobSpec spec, JobEnvironment environment) throws IOException {
        ProgramSettings program = requireNonNull(spec.program());
        Parameters parameters = new Parameters(spec.parametersOrEmpty());
        List<String> args =
                program.argsOrEmpty().stream().map(parameters::inArgument).toList();
        List<String> jars =
                program.jarsOrEmpty().stream().map(parameters::inReadPath).toList();
        ProgramLoader loader = ClassPath.open(jars, environment.storages(), environment.scratch());
        try {
            return new Checked(loader, ProgramClass.find(requireNonNull(program.className()), loader), args);
        } catch (JobFailure failure) {
            loader.close();
            throw failure;
        }
    }

    @Override
    public void run(ShuffleJobSpec spec, JobEnvironment environment, DriverActions actions) throws IOException {
        // The loader stays open, for the program's shutdown hooks and for the stack trace of what it throws.
        Checked program = check(spec, environment);
        environment.outputs().work().describe(spec, program.loader().classPath().digest());
        actions.share(program.loader());
        JobContext context = new RddContext(
                environment,
                actions,
                program.loader(),
                program.loader().classPath().digest());
        PrintStream before = System.out;
        System.setOut(out);
        try {
            program.type().run(context, program.args());
            environment.outputs().markSavesDone();
        } finally {
            out.flush();
            System.setOut(before);
        }
    }
}
