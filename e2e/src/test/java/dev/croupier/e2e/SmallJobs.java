package dev.croupier.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJobStatus;
import java.time.Duration;
import java.util.Map;

/** The least job that has a shuffle, for tests of what surrounds the work. */
final class SmallJobs {
    static final String STEPS = """
            driver: {memory: 512Mi}
            steps:
              - read: {path: data/words.txt, minPartitions: 2}
              - aggregate: {by: [line], compute: ['count(*) AS total'], partitions: 2}
              - show: 5
            """;
    static final String ONE_EXECUTOR = "executors: {max: 1, memory: 512Mi, disk: 100Mi}\n";
    static final String READS_WORDS = "volumes: [{name: data, configMap: words}]\n";
    static final String SPEC = STEPS + ONE_EXECUTOR + READS_WORDS;

    private SmallJobs() {}

    static void createWords(Sandbox sandbox, String name) {
        sandbox.create("""
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: %s}
                data: {words.txt: "ace\\nace\\nace"}
                """.formatted(name));
    }

    static ShuffleJobStatus awaitRight(SubmittedJob job) {
        ShuffleJobStatus status = job.awaitComplete(Duration.ofMinutes(10));
        assertThat(status.stages()).isNotEmpty().allMatch(stage -> stage.tasks().failed() == 0);
        assertThat(SubmittedJob.counts(job.driverLog())).isEqualTo(Map.of("ace", 3L));
        return status;
    }
}
