package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the API server refuses by the CRD's own rules. */
class AdmissionTest {
    private static final String STEPS = "steps: [{read: {path: data/a.txt}}, {show: 1}]\n";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void aMalformedJobIsRefused() {
        assertThatThrownBy(() -> sandbox.submit("a".repeat(64), STEPS)).hasMessageContaining("at most 63 characters");
        assertRefused("steps: [{name: idle}]", "exactly one verb");
        assertRefused("steps: [{filter: 'true', limit: 1}]", "exactly one verb");
        assertRefused("steps: [{read: {format: csv}}]", "one of path, paths and table");
        assertRefused("steps: [" + "{limit: 1},".repeat(201) + "]", "at most 200");
        assertRefused("steps: [{repartition: {partitions: 10001}}]", "less than or equal to 10000");
        assertRefused("steps: [{show: 1}]", "starts with a read step");
        assertRefused("steps: [{read: {path: a}}, {join: {with: a, using: [b], match: c}}]", "either using or match");
        assertRefused(STEPS + "volumes: [{name: data, secret: a, subPath: a/../..}]", "within its volume");
        assertRefused("steps: [{limit: 9223372036854775808}]", "steps[0].limit");
        assertRefused("steps: [{show: 3000000000}]", "steps[0].show");
        assertRefused(STEPS + "volumes: [{name: data}]", "exactly one of claimName");
        assertRefused(STEPS + "volumes: [{name: data, secret: a, configMap: b}]", "exactly one of claimName");
        assertRefused(STEPS + "volumes: [{name: data, secret: a}, {name: data, secret: b}]", "the same name");
        assertRefused(STEPS + "executors: {memory: 512m}", "executors.memory");
        assertRefused(STEPS + "executors: {maxMemory: 1Gi}", "maxMemory is less than memory");
        assertRefused(STEPS + "executors: {memory: 1G, maxMemory: 900Mi}", "maxMemory is less than memory");
    }

    @Test
    void whatAJobComputesCannotChange() {
        SubmittedJob job = sandbox.submit("waiting", STEPS + "volumes: [{name: data, claimName: absent}]");

        for (String change : List.of(
                "{\"steps\": [{\"show\": 1}]}",
                "{\"volumes\": null}",
                "{\"image\": \"other\"}",
                "{\"executors\": {\"cores\": 2}}")) {
            assertThatThrownBy(() -> job.change(change)).hasMessageContaining("only executors.max, suspend");
        }
        job.change("{\"executors\": {\"max\": 9}, \"suspend\": true, \"activeDeadlineSeconds\": 900}");

        eventually("the operator to see the change")
                .untilAsserted(() -> assertThat(job.status())
                        .isNotNull()
                        .extracting("observedGeneration")
                        .isEqualTo(2L));
    }

    private void assertRefused(String spec, String words) {
        assertThatThrownBy(() -> sandbox.submit("wrong", spec)).hasMessageContaining(words);
    }
}
