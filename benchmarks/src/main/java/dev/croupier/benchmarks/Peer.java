package dev.croupier.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.apache.spark.launcher.JavaModuleOptions;

/** A program that is timed as a whole process. */
record Peer(String name, List<String> command) {
    static final int CORES = 2;
    private static final int MEMORY_GIB = 4;

    static Peer steps(String jobFile, Path data) {
        return croupier(jobFile, data, List.of());
    }

    /** Packs this module's classes into a jar for it. */
    static Peer program(String jobFile, Path data) {
        String jar = data.resolve("program.jar").toString();
        int status = ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.err, System.err, "cf", jar, "-C", "benchmarks/target/classes", ".");
        if (status != 0) {
            throw new IllegalStateException("cannot make " + jar);
        }
        return croupier(jobFile, data, List.of("--jar=" + jar));
    }

    /** With the JVM options of {@code spark-submit}, but without the second JVM that it starts to find them. */
    static Peer spark(String name, Class<?> main, Path data) {
        List<String> options = new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        options.addAll(List.of("-Xmx" + MEMORY_GIB + "g", "-cp", System.getProperty("java.class.path")));
        return java(name, options, main, data);
    }

    /** The very library that {@code ./croupier} has unpacked, so that neither pays to unpack it. */
    static Peer duckDb(Class<?> main, Path data) {
        List<String> options = List.of(
                "-Djava.library.path=cli/target/launcher",
                "-cp",
                "benchmarks/target/classes:cli/target/launcher/lib/*");
        return java("One DuckDB query", options, main, data);
    }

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

    private static Peer croupier(String jobFile, Path data, List<String> options) {
        List<String> command = new ArrayList<>(List.of(
                "./croupier",
                "run",
                jobFile,
                "--cores=" + CORES,
                "--memory=" + MEMORY_GIB + "Gi",
                "--volume=data=" + data));
        command.addAll(options);
        return new Peer("Croupier", command);
    }

    private static Peer java(String name, List<String> options, Class<?> main, Path data) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(options);
        command.addAll(List.of(main.getName(), data.toString()));
        return new Peer(name, command);
    }
}
