package dev.croupier.process;

import dev.croupier.protocol.ProcessSettings;
import java.util.Map;

/** The form of a pod's log lines: time, job, thread, level, class, text. A task's thread is named for the task. */
public final class PodLog {
    private PodLog() {}

    /** Must come before the first logger is made. A system property that the user has set stands. */
    public static void configure() {
        String job = System.getenv().getOrDefault(ProcessSettings.JOB_NAME_VARIABLE, "");
        // The date's pattern is the only place that this logger has for a fixed text.
        String time = "yyyy-MM-dd'T'HH:mm:ss.SSSX" + (job.isEmpty() ? "" : " '" + job.replace("'", "''") + "'");
        Map.of(
                        "showDateTime",
                        "true",
                        "dateTimeFormat",
                        time,
                        "showShortLogName",
                        "true",
                        "log.io.delta",
                        "warn",
                        "log.org.apache.iceberg",
                        "warn")
                .forEach((name, value) -> System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + name, value));
    }
}
