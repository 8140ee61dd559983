package dev.croupier.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The options that make a JVM one kind of Spark. Each has half the memory, as {@code ./croupier} has. */
record SparkBuild(List<String> options) {
    static SparkBuild plain() {
        return new SparkBuild(List.of("-XX:MaxRAMPercentage=50", "-cp", System.getProperty("java.class.path")));
    }

    /** With Comet's native operators and shuffle, which work outside the heap, and so get half of the memory. */
    static SparkBuild comet(Settings settings) throws IOException, InterruptedException {
        Path module = settings.checkout().resolve("benchmarks/plugins");
        Path jars = module.resolve("target/classpath");
        new Command(List.of(
                        "mvn",
                        "-B",
                        "-q",
                        "-f",
                        module.resolve("pom.xml").toString(),
                        "dependency:build-classpath",
                        "-DincludeScope=runtime",
                        "-Dmdep.outputFile=" + jars))
                .run(settings.data().resolve("comet.log"));
        return new SparkBuild(List.of(
                "-XX:MaxRAMPercentage=25",
                "-Dspark.memory.offHeap.enabled=true",
                "-Dspark.memory.offHeap.size=" + Hardware.memoryBytes() / 4,
                "-Dspark.plugins=org.apache.spark.CometPlugin",
                "-Dspark.shuffle.manager=org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
                "-cp",
                settings.checkout().resolve("benchmarks/target/classes")
                        + File.pathSeparator
                        + Files.readString(jars)));
    }
}
