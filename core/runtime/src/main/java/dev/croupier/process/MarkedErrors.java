package dev.croupier.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Starts each line with {@link #MARK}. A pod's log merges standard output and standard error, and this is how
 * {@code croupier submit} tells a driver's results from the rest.
 */
public final class MarkedErrors extends FilterOutputStream {
    public static final String MARK = "[stderr] ";

    private boolean atLineStart = true;

    MarkedErrors(OutputStream out) {
        super(new BufferedOutputStream(out));
    }

    /** Marks {@link System#err}, if this process is in a pod. */
    public static void installInPod() {
        if (System.getenv("KUBERNETES_SERVICE_HOST") != null) {
            System.setErr(new PrintStream(new MarkedErrors(System.err), true, UTF_8));
        }
    }

    @Override
    public void write(int b) throws IOException {
        if (atLineStart) {
            out.write(MARK.getBytes(UTF_8));
        }
        out.write(b);
        atLineStart = b == '\n';
    }
}
