package dev.croupier.api;

import java.util.List;

/**
 * The class that {@code spec.program.className} names. It is public, and has a public constructor with no parameters.
 *
 * <p>Only the driver runs it. A driver that is lost runs it again from the top, and finds the shuffles and the outputs
 * that were finished, as long as the program asks for the same things in the same order.
 */
@FunctionalInterface
public interface Program {
    /** Returns when the job is complete. An exception fails the job. */
    void run(JobContext context, List<String> args) throws Exception;
}
