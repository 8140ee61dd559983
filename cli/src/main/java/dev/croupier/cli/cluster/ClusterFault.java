package dev.croupier.cli.cluster;

import dev.croupier.failure.Faults;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.ConnectException;

/** What stopped a command on a cluster, in words for its user. */
public final class ClusterFault extends RuntimeException {
    /** What the user can conclude. */
    public enum Kind {
        /** The call is wrong, or not allowed, and would be refused again. */
        REFUSED,
        /** The cluster gave no answer, so a job may still run. */
        NO_CONTACT,
        /** The work began, and will not finish. */
        FAILED
    }

    private final Kind kind;

    public ClusterFault(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public static ClusterFault refused(String message) {
        return new ClusterFault(Kind.REFUSED, message);
    }

    /** The API server's own words, or why it could not be reached. */
    public static ClusterFault of(KubernetesClientException thrown) {
        int code = thrown.getCode();
        Status status = thrown.getStatus();
        String words = status != null && status.getMessage() != null ? status.getMessage() : cause(thrown);
        if (code == 401) {
            return refused("the cluster does not accept your credentials: " + words);
        }
        return code >= 400 && code < 500 && code != 408 && code != 429
                ? refused(words)
                : new ClusterFault(Kind.NO_CONTACT, "no answer from the cluster: " + words);
    }

    public Kind kind() {
        return kind;
    }

    private static String cause(KubernetesClientException thrown) {
        // The JDK's client gives this one no message.
        return Faults.find(thrown, ConnectException.class).isPresent()
                ? "cannot connect to its API server"
                : Faults.message(thrown.getCause() == null ? thrown : thrown.getCause());
    }
}
