package dev.croupier.operator.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.coordinator.events.Totals;
import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import org.junit.jupiter.api.Test;

class MetricsTest {
    private static final ShuffleJobStatus QUEUED = status("summary: {state: Queued}");
    private static final ShuffleJobStatus RUNNING = status("summary: {state: Running}");
    private static final ShuffleJobStatus FAILED = status("""
            startTime: '2026-01-01T00:00:00Z'
            completionTime: '2026-01-01T00:00:45Z'
            conditions: [{type: Failed, status: 'True', reason: BadData}, {type: Finished, status: 'True'}]
            """);

    private final Metrics metrics = new Metrics();
    private final JobObserver first = metrics.follow("sales", "first");
    private final JobObserver second = metrics.follow("sales", "second");

    @Test
    void jobsOfANamespaceAddUp() {
        first.observe(QUEUED, totals(0, 0));
        first.observe(RUNNING, totals(2, 2));
        first.observe(RUNNING, totals(5, 1));
        second.observe(RUNNING, totals(3, 3));

        assertThat(metrics.scrape().lines())
                .contains(
                        "croupier_jobs{job_namespace=\"sales\",state=\"Queued\"} 0.0",
                        "croupier_jobs{job_namespace=\"sales\",state=\"Running\"} 2.0",
                        "croupier_tasks_running{job_namespace=\"sales\"} 4.0",
                        "croupier_attempts_launched_total{job_namespace=\"sales\"} 8.0",
                        "croupier_shuffle_written_bytes_total{job_namespace=\"sales\"} 800.0");
    }

    @Test
    void anEndingCountsOnceAndADeletedJobLeavesTheGauges() {
        first.observe(RUNNING, totals(2, 2));
        first.observe(FAILED, totals(2, 1));
        first.observe(FAILED, totals(2, 1));
        first.close();
        second.observe(RUNNING, totals(3, 3));
        second.close();

        assertThat(metrics.scrape().lines())
                .contains(
                        "croupier_jobs{job_namespace=\"sales\",state=\"Running\"} 0.0",
                        "croupier_tasks_running{job_namespace=\"sales\"} 0.0",
                        "croupier_job_failures_total{job_namespace=\"sales\",reason=\"BadData\"} 1.0",
                        "croupier_job_duration_seconds_count{job_namespace=\"sales\",result=\"Complete\"} 0",
                        "croupier_job_duration_seconds_count{job_namespace=\"sales\",result=\"Failed\"} 1",
                        "croupier_job_duration_seconds_sum{job_namespace=\"sales\",result=\"Failed\"} 45.0");
    }

    private static Totals totals(int launched, int running) {
        return new Totals(launched, launched - running, 0, running, 100L * launched, 0, 0, 0);
    }

    private static ShuffleJobStatus status(String yaml) {
        return new KubernetesSerialization().unmarshal(yaml, ShuffleJobStatus.class);
    }
}
