package dev.croupier.sql;

import dev.croupier.duckdb.SqlFailure;
import dev.croupier.failure.CrashNote;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.bind.QueryError;
import dev.croupier.planner.task.StepLabel;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Puts a step's name on what goes wrong while the driver works on it. */
final class StepFailures {
    /** Work that may use storage. */
    interface Work<T> {
        T run() throws IOException;
    }

    private StepFailures() {}

    static <T> T at(StepLabel step, Work<T> work) {
        try (CrashNote unused = CrashNote.during(step.toString())) {
            return work.run();
        } catch (JobFailure failure) {
            throw failure.atStep(step.toString());
        } catch (SqlFailure | QueryError failure) {
            throw JobFailure.invalidJob(withAdvice(String.valueOf(failure.getMessage())))
                    .atStep(step.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(step + ": " + e.getMessage(), e);
        }
    }

    private static String withAdvice(String message) {
        return message.contains("TIMESTAMPTZ_NS")
                ? message + "\nFew functions take an instant with nanoseconds. Write t::TIMESTAMPTZ, which rounds it to"
                        + " microseconds."
                : message;
    }
}
