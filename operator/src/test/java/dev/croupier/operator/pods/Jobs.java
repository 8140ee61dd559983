package dev.croupier.operator.pods;

import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobSpec;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;

/** ShuffleJobs as the API server would hand them over. */
public final class Jobs {
    public static final String UID = "3f2a9c1e-0000-4000-8000-000000000001";

    private Jobs() {}

    public static ShuffleJob job(String spec) {
        return job("counts", UID, spec);
    }

    static ShuffleJob job(String name, String uid, String spec) {
        ShuffleJob job = new ShuffleJob();
        job.setMetadata(new ObjectMetaBuilder()
                .withNamespace("team")
                .withName(name)
                .withUid(uid)
                .build());
        job.setSpec(new KubernetesSerialization()
                .unmarshal(spec.contains("steps:") ? spec : "steps: []\n" + spec, ShuffleJobSpec.class));
        return job;
    }
}
