package dev.croupier.cli.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.croupier.process.MarkedErrors;
import java.io.PrintStream;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * Prints each line of a job's drivers once. A log that is read again is known by its timestamps. A new driver runs the
 * program from its start, so as many of its results are dropped as have been printed.
 *
 * <p>Lines are Latin-1 here, so that any bytes pass through as they are.
 */
final class DriverLines {
    /** What the JVM itself prints, which no Java code can mark. */
    private static final Pattern JVM_NOTICE = Pattern.compile(
            "(NOTE: )?Picked up \\w+_OPTIONS: |OpenJDK [-\\w ]+ VM warning: |Terminating due to java[.]lang[.]");

    private static final Pattern ROUTINE_LOG =
            Pattern.compile("\\d{4}-\\S+Z .{0,400}\\b(DEBUG|INFO|WARN|ERROR) \\w+ - ");

    private final PrintStream out;
    private final PrintStream err;
    private final boolean verbose;
    private final Tally printed = new Tally();
    private String pod = "";
    private Tally repeated = new Tally();
    private Cursor results = new Cursor();
    private Cursor errors = new Cursor();

    DriverLines(PrintStream out, PrintStream err, boolean verbose) {
        this.out = out;
        this.err = err;
        this.verbose = verbose;
    }

    /** What follows is this pod's log, from its start. */
    synchronized void begin(String name) {
        if (!name.equals(pod)) {
            pod = name;
            repeated = new Tally();
            results = new Cursor();
            errors = new Cursor();
        }
        results.rewind();
        errors.rewind();
    }

    /** Takes a line that starts with its timestamp, and has its line end if it had one. */
    synchronized void accept(String stamped) {
        int space = stamped.indexOf(' ');
        Instant time;
        try {
            time = Instant.parse(stamped.substring(0, Math.max(space, 0)));
        } catch (DateTimeParseException e) {
            // The kubelet's own complaint, such as that the container has gone.
            return;
        }
        String line = stamped.substring(space + 1);
        if (line.startsWith(MarkedErrors.MARK)) {
            String text = line.substring(MarkedErrors.MARK.length());
            if (errors.advance(time) && (verbose || !ROUTINE_LOG.matcher(text).lookingAt())) {
                err.writeBytes(text.getBytes(ISO_8859_1));
            }
        } else if (!JVM_NOTICE.matcher(line).lookingAt() && results.advance(time)) {
            result(line.getBytes(ISO_8859_1));
        }
    }

    private void result(byte[] line) {
        repeated.add(line);
        if (repeated.lines > printed.lines) {
            printed.add(line);
            out.writeBytes(line);
            out.flush();
        } else if (repeated.lines == printed.lines && repeated.checksum.getValue() != printed.checksum.getValue()) {
            err.println("Warning: the driver was restarted, and its output then began differently. For all of the new"
                    + " output: kubectl logs " + pod);
        }
    }

    private static final class Tally {
        final CRC32 checksum = new CRC32();
        long lines;

        void add(byte[] line) {
            checksum.update(line);
            lines++;
        }
    }

    /** How far one of a container's two streams has been read. Lines can share a timestamp. */
    private static final class Cursor {
        private Instant last = Instant.MIN;
        private long linesAtLast;
        private long toSkipAtLast;
        private boolean caughtUp = true;

        void rewind() {
            toSkipAtLast = linesAtLast;
            caughtUp = linesAtLast == 0;
        }

        /** Whether the line is new. */
        boolean advance(Instant time) {
            if (!caughtUp && (time.isBefore(last) || (time.equals(last) && toSkipAtLast-- > 0))) {
                return false;
            }
            caughtUp = true;
            linesAtLast = time.equals(last) ? linesAtLast + 1 : 1;
            last = time;
            return true;
        }
    }
}
