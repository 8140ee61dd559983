package dev.croupier.operator.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.croupier.crd.ShuffleJob;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.source.controller.ResourceEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UntakenJobsTest {
    @Test
    void onlyAJobWithoutConditionsIsAnnouncedAsAResource() {
        UntakenJobs source = new UntakenJobs();
        Stream<ShuffleJob> jobs = Stream.of(
                job("bare", "null"),
                job("defaulted", "{observedGeneration: -1}"),
                job("taken", "{conditions: [{type: Running, status: 'True', reason: Running}]}"));
        List<Event> events = new ArrayList<>();
        source.setEventHandler(events::add);

        source.announce(jobs);

        assertThat(events)
                .hasOnlyElementsOfType(ResourceEvent.class)
                .extracting(event -> event.getRelatedCustomResourceID().getName())
                .containsExactly("bare", "defaulted");
    }

    private static ShuffleJob job(String name, String status) {
        return new KubernetesSerialization()
                .unmarshal("metadata: {name: " + name + "}\nstatus: " + status, ShuffleJob.class);
    }
}
