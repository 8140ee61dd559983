package dev.croupier.api;

/**
 * Work that the program asked for has failed: an action, the listing of an input, or a save. The program may catch it
 * and go on. If it leaves {@link Program#run}, the job fails with its message.
 *
 * <p>Under a {@link LocalContext}, an exception that a function threw is its cause. In a job that exception stays in
 * the executor, and only its words and its line are in the message.
 */
public final class JobException extends RuntimeException {
    public JobException(String message, Throwable cause) {
        super(message, cause);
    }
}
