package dev.croupier.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class DriverLinesTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final DriverLines lines = new DriverLines(new PrintStream(out), new PrintStream(err), false);

    @Test
    void aLogThatIsReadAgainOrHasRotatedRepeatsNothing() {
        read("first", "1 a", "2 same", "2 same");
        read("first", "1 a", "2 same", "2 same", "2 same", "3 b");
        read("first", "3 b", "4 c");

        assertThat(out.toString(UTF_8)).isEqualTo("a\nsame\nsame\nsame\nb\nc\n");
        assertThat(err.toString(UTF_8)).isEmpty();
    }

    @Test
    void aNewDriverAddsOnlyWhatTheOldOnesDidNotReach() {
        read("first", "1 a", "2 b");
        read("second", "3 a");
        read("third", "4 a", "5 b", "6 c");

        assertThat(out.toString(UTF_8)).isEqualTo("a\nb\nc\n");
        assertThat(err.toString(UTF_8)).isEmpty();
    }

    @Test
    void aNewDriverThatPrintsOtherLinesIsPointedOut() {
        read("first", "1 a", "2 b");
        read("second", "3 b", "4 a");

        assertThat(err.toString(UTF_8)).contains("began differently", "kubectl logs second");
    }

    @Test
    void onlyResultsReachStandardOutput() {
        read(
                "first",
                "1 NOTE: Picked up JDK_JAVA_OPTIONS: -Xmx1g",
                "3 [stderr] 2026-03-01T10:00:00.000Z team/job [main] INFO Driver - Started",
                "4 [stderr] the program's own warning",
                "2 result");

        assertThat(out.toString(UTF_8)).isEqualTo("result\n");
        assertThat(err.toString(UTF_8)).isEqualTo("the program's own warning\n");
    }

    /** Each line starts with its second. */
    private void read(String pod, String... log) {
        lines.begin(pod);
        for (String line : log) {
            lines.accept("2026-03-01T10:00:0" + line.replaceFirst(" ", ".000000001Z ") + "\n");
        }
    }
}
