package dev.croupier.cli.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.PersistentVolumeClaimBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;

class CopyPodSpecTest {
    private final List<Pod> others = List.of(
            user("data", "ended-here", "Succeeded"),
            user("other", "elsewhere", "Running"),
            user("data", "holder", "Running"));

    @Test
    void aReadWriteOnceClaimTakesThePodToTheNodeThatHasIt() {
        assertThat(placed("ReadWriteOnce").getSpec().getAffinity().toString())
                .contains("key=metadata.name, operator=In, values=[holder]");
        assertThat(placed("ReadWriteMany").getSpec().getAffinity()).isNull();
        assertThatThrownBy(() -> placed("ReadWriteOncePod")).hasMessageContaining("the pod on-holder has it");
    }

    private Pod placed(String mode) {
        Pod pod = user("data", null, "Pending");
        CopyPodSpec.place(
                pod,
                new PersistentVolumeClaimBuilder()
                        .withNewMetadata()
                        .withName("data")
                        .endMetadata()
                        .withNewSpec()
                        .withAccessModes(mode)
                        .endSpec()
                        .build(),
                others);
        return pod;
    }

    private static Pod user(String claim, String node, String phase) {
        Pod pod = CopyPodSpec.of("on-" + node, "image", new CopyPod.Settings(null, 1, 1), claim, false);
        pod.getSpec().setNodeName(node);
        pod.setStatus(new PodStatusBuilder().withPhase(phase).build());
        return pod;
    }
}
