package dev.croupier.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ResourceJson;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Optional;

/** A ShuffleJob on a cluster. It is read loosely, since the cluster's Croupier may be newer than this one. */
public record RemoteJob(Cluster cluster, String name) {
    private static final ResourceDefinitionContext TYPE = ResourceDefinitionContext.fromResourceType(ShuffleJob.class);

    public RemoteJob {
        Cluster.checkName("job", name);
    }

    /** The status as it is now. It is empty until the operator has seen the job. */
    public ShuffleJobStatus status() {
        return statusOf(require());
    }

    /**
     * Deletes the job, which stops its pods, unless it publishes or has ended. The driver gets leave to publish only once
     * the status says so, and the job is deleted only as it was read, so a job that this deletes publishes no more.
     *
     * @return whether it is gone
     */
    public boolean cancel() {
        GenericKubernetesResource job = resource().get();
        if (job == null) {
            return true;
        }
        ShuffleJobStatus status = statusOf(job);
        if (status.finished() || status.holding(JobCondition.PUBLISHING).isPresent()) {
            return false;
        }
        try {
            resource()
                    .lockResourceVersion(job.getMetadata().getResourceVersion())
                    .delete();
            return true;
        } catch (KubernetesClientException refusal) {
            if (refusal.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw refusal;
            }
            return false;
        }
    }

    @Override
    public String toString() {
        return cluster.namespace() + "/" + name;
    }

    static ShuffleJobStatus statusOf(GenericKubernetesResource job) {
        return ResourceJson.MAPPER.convertValue(
                requireNonNullElse(job.getAdditionalProperties().get("status"), Map.of()), ShuffleJobStatus.class);
    }

    Optional<GenericKubernetesResource> find() {
        return Optional.ofNullable(resource().get());
    }

    GenericKubernetesResource require() {
        return find().orElseThrow(() ->
                ClusterFault.refused("there is no ShuffleJob " + name + " in the namespace " + cluster.namespace()));
    }

    /** Fails on a field that the cluster does not know, which it would otherwise drop. */
    GenericKubernetesResource create(GenericKubernetesResource job) {
        return cluster.client()
                .genericKubernetesResources(TYPE)
                .inNamespace(cluster.namespace())
                .resource(job)
                .fieldValidation(FieldValidateable.Validation.STRICT)
                .create();
    }

    Resource<GenericKubernetesResource> resource() {
        return cluster.client()
                .genericKubernetesResources(TYPE)
                .inNamespace(cluster.namespace())
                .withName(name);
    }
}
