package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.croupier.crd.ScheduleStatus;
import dev.croupier.crd.ScheduledShuffleJob;
import dev.croupier.crd.ShuffleJob;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ScheduleTest {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void theExampleRunsOnTimeWithItsDate() throws IOException {
        String example = Files.readString(Path.of("../examples/schedule-cluster.yaml"));
        sandbox.create(example.replace("30 2 * * *", "61 2 * * *"));
        awaitStatus(status -> status.conditions().get(0).message().contains("the minute '61'"));
        assertThatThrownBy(() -> change("{schedule: '0 30 2 * * *'}")).hasMessageContaining("five fields");

        change("{schedule: '* * * * *', jobTemplate: {spec: {driver: {memory: 512Mi}}}}");
        ScheduleStatus started = awaitStatus(status -> !status.active().isEmpty());
        change("{suspend: true}");
        SubmittedJob job = new SubmittedJob(sandbox, started.active().get(0));
        String completed = job.awaitComplete().completionTime();

        LocalDate date = LocalDate.ofInstant(Instant.parse(started.lastScheduleTime()), ZoneId.of("Europe/Paris"));
        assertThat(job.driverLog()).containsPattern(date + "\\W+north\\W+55");
        awaitStatus(status ->
                completed.equals(status.lastSuccessfulTime()) && status.active().isEmpty());

        change("{successfulJobsHistoryLimit: 0}");
        eventually("the job to be deleted").until(() -> job.resource().get() == null);
    }

    @Test
    void missedDaysAreMadeUpOneAfterAnother() throws IOException {
        // Half a day from now, so that no run comes due meanwhile.
        Instant last = Instant.now().minus(Duration.ofHours(12)).truncatedTo(ChronoUnit.HOURS);
        Instant first = last.minus(Duration.ofDays(1));
        sandbox.create(Files.readString(Path.of("../examples/schedule-cluster.yaml"))
                .replace("30 2 * * *", "0 " + last.atZone(ZoneOffset.UTC).getHour() + " * * *")
                .replace("Europe/Paris", "UTC"));
        awaitStatus(status -> status.nextScheduleTime() != null);

        // As an operator would have left it that stopped two days ago.
        schedule()
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"status\": {\"lastScheduleTime\": \"%s\", \"nextScheduleTime\": \"%s\"}}"
                                .formatted(first.minus(Duration.ofDays(1)), first));
        change("{jobTemplate: {spec: {driver: {memory: 512Mi}}}}");

        awaitStatus(status -> last.toString().equals(status.lastScheduleTime())
                && status.active().isEmpty());
        List<ShuffleJob> jobs = CLIENT.resources(ShuffleJob.class)
                .inNamespace(sandbox.namespace())
                .list()
                .getItems();
        assertThat(jobs)
                .map(job -> job.getSpec().parameters().get("scheduledTime"))
                .containsExactly(first.toString(), last.toString());
        assertThat(jobs.get(1).getMetadata().getCreationTimestamp())
                .isGreaterThanOrEqualTo(jobs.get(0).getStatus().completionTime());
    }

    private ScheduleStatus awaitStatus(Predicate<ScheduleStatus> wanted) {
        return eventually("the schedule's status")
                .until(
                        () -> schedule().get().getStatus(),
                        status -> status.conditions() != null && wanted.test(status));
    }

    private void change(String spec) {
        JsonNode patch = CLIENT.getKubernetesSerialization().unmarshal("spec: " + spec, JsonNode.class);
        schedule()
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        CLIENT.getKubernetesSerialization().asJson(patch));
    }

    private Resource<ScheduledShuffleJob> schedule() {
        return CLIENT.resources(ScheduledShuffleJob.class)
                .inNamespace(sandbox.namespace())
                .withName("nightly-sales");
    }
}
