package dev.croupier.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.croupier.cli.jobfile.JobFile;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A job file on its way to a cluster, with the other objects that it holds. */
public final class Submission {
    /** Tells a job that this call created, though the answer was lost, from another's of the same name. */
    private static final String ANNOTATION = "croupier.dev/submission";

    /** What decides a job's answer, or whether it can run, and cannot change. */
    private static final List<String> FIXED_FIELDS = List.of(
            "steps",
            "program",
            "parameters",
            "volumes",
            "image",
            "pod",
            "driver",
            "shuffle",
            "executors.memory",
            "executors.cores");

    private final String id = UUID.randomUUID().toString();
    private final String name;
    private final GenericKubernetesResource job;
    private final List<GenericKubernetesResource> others = new ArrayList<>();

    /** Reads and checks the file. With no {@code name}, the job gets a fresh one that starts with the file's. */
    public Submission(Path path, Map<String, String> parameters, @Nullable String name) {
        JobFile file = JobFile.read(path);
        for (String parameter : parameters.keySet()) {
            file.checkKnown(
                    "parameter", parameter, file.spec().parametersOrEmpty().keySet());
        }
        this.name = name == null ? Cluster.freshName(file.name()) : name;
        KubernetesSerialization serialization = new KubernetesSerialization();
        JobFile.objects(path)
                .forEach(object -> others.add(serialization.convertValue(object, GenericKubernetesResource.class)));
        job = others.stream()
                .filter(object -> object.getKind().equals("ShuffleJob"))
                .findFirst()
                .orElseThrow();
        others.remove(job);
        ObjectMeta written = job.getMetadata();
        job.setMetadata(new ObjectMetaBuilder()
                .withName(this.name)
                .withNamespace(written.getNamespace())
                .withLabels(written.getLabels())
                .withAnnotations(written.getAnnotations())
                .addToAnnotations(ANNOTATION, id)
                .build());
        job.getAdditionalProperties().remove("status");
        if (!parameters.isEmpty()) {
            Map<String, String> all = new LinkedHashMap<>(file.spec().parametersOrEmpty());
            all.putAll(parameters);
            job.<Map<String, Object>>get("spec").put("parameters", all);
        }
    }

    public String name() {
        return name;
    }

    /** The namespace that the file names, if it does. */
    public @Nullable String namespace() {
        return job.getMetadata().getNamespace();
    }

    /**
     * Creates the job, after applying the file's other objects. If the job exists, nothing is changed.
     *
     * @return whether this call started the job
     */
    public boolean send(RemoteJob target, PrintStream err) {
        Optional<GenericKubernetesResource> existing = target.find();
        GenericKubernetesResource stored = existing.orElseGet(() -> {
            others.forEach(object -> apply(object, target.cluster(), err));
            return create(target);
        });
        if (id.equals(stored.getMetadata().getAnnotations().get(ANNOTATION))) {
            err.println("Submitted " + target);
            return true;
        }
        for (String field : FIXED_FIELDS) {
            if (!Objects.equals(field(stored, field), field(job, field))) {
                throw ClusterFault.refused(target + " is already there, with another spec." + field
                        + " than this call gives. Delete it, or choose another name");
            }
        }
        err.println("Attached to " + target + ", which was already there");
        return false;
    }

    private static Object field(GenericKubernetesResource job, String name) {
        return requireNonNullElse(job.<Object>get((Object[]) ("spec." + name).split("\\.", -1)), Map.of());
    }

    private static void apply(GenericKubernetesResource object, Cluster cluster, PrintStream err) {
        if (object.getMetadata() == null || object.getMetadata().getName() == null) {
            throw ClusterFault.refused("the job file's " + object.getKind() + " has no metadata.name");
        }
        cluster.client()
                .resource(object)
                .fieldManager("croupier")
                .forceConflicts()
                .serverSideApply();
        err.println("Applied " + object.getKind() + " " + object.getMetadata().getName());
    }

    private GenericKubernetesResource create(RemoteJob target) {
        try {
            return target.create(job);
        } catch (KubernetesClientException e) {
            if (e.getCode() == 409) {
                return target.find().orElseThrow(() -> e);
            }
            if (e.getCode() == 404 && !String.valueOf(e.getMessage()).contains("namespaces \"")) {
                throw ClusterFault.refused("this cluster has no ShuffleJob resource: install Croupier's chart first");
            }
            ClusterFault fault = ClusterFault.of(e);
            throw fault.kind() == ClusterFault.Kind.NO_CONTACT
                    ? new ClusterFault(fault.kind(), fault.getMessage() + ". The job " + target + " may have started.")
                    : fault;
        }
    }
}
