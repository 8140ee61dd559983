package dev.croupier.e2e;

import static dev.croupier.e2e.Installation.CLIENT;
import static dev.croupier.e2e.Installation.eventually;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.stream.Stream;

/** Changes a sandbox's new pods as a service mesh or Kueue does. It needs the API server's MutatingAdmissionPolicy. */
final class AdmissionPolicy implements AutoCloseable {
    /** In two steps, since an API server of 1.34 cannot add a list of objects in one. */
    static final String GATE = "JSONPatch{op: 'add', path: '/spec/schedulingGates', value: []},"
            + " JSONPatch{op: 'add', path: '/spec/schedulingGates/0', value: Object.spec.schedulingGates{name: 'kueue.x-k8s.io/admission'}}";

    private final List<GenericKubernetesResource> parts;

    /** Applies {@code patches}, in CEL, to each pod whose label {@code croupier.dev/KEY} is as given. */
    AdmissionPolicy(Sandbox sandbox, String key, String label, String patches) {
        String name = sandbox.namespace() + "-" + label;
        parts = Stream.of("""
                        apiVersion: admissionregistration.k8s.io/v1beta1
                        kind: MutatingAdmissionPolicy
                        metadata: {name: %s}
                        spec:
                          reinvocationPolicy: Never
                          matchConstraints:
                            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                            objectSelector: {matchLabels: {croupier.dev/%s: %s}}
                            resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
                          mutations:
                            - patchType: JSONPatch
                              jsonPatch:
                                expression: >-
                                  [%s,
                                  JSONPatch{op: 'add', path: '/metadata/labels/changed', value: 'yes'}]
                        """.formatted(name, sandbox.namespace(), key, label, patches), """
                        apiVersion: admissionregistration.k8s.io/v1beta1
                        kind: MutatingAdmissionPolicyBinding
                        metadata: {name: %s}
                        spec: {policyName: %<s}
                        """.formatted(name))
                .map(yaml -> CLIENT.getKubernetesSerialization().unmarshal(yaml, GenericKubernetesResource.class))
                .map(part -> CLIENT.resource(part).create())
                .toList();
        Pod trial = Sandbox.helper("true")
                .editMetadata()
                .addToLabels("croupier.dev/" + key, label)
                .endMetadata()
                .build();
        eventually("the policy to take effect")
                .until(() -> CLIENT.pods()
                        .inNamespace(sandbox.namespace())
                        .resource(trial)
                        .dryRun()
                        .create()
                        .getMetadata()
                        .getLabels()
                        .containsKey("changed"));
    }

    @Override
    public void close() {
        parts.forEach(part -> CLIENT.resource(part).delete());
    }
}
