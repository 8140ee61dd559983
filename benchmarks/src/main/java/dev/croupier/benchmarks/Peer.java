package dev.croupier.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A program that is timed as a whole process. */
record Peer(String name, List<String> command) {
    /** Runs it to its end, and returns the seconds that took. Fails with its log unless it succeeds. */
    double run(Path log) throws IOException, InterruptedException {
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        long start = System.nanoTime();
        int status = builder.start().waitFor();
        double seconds = (System.nanoTime() - start) / 1e9;
        if (status != 0) {
            throw new IOException(name + " ended with status " + status + ":\n" + Files.readString(log));
        }
        return seconds;
    }
}
