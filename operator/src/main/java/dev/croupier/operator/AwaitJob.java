package dev.croupier.operator;

import dev.croupier.crd.JobCondition;
import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** The pod of {@code helm test}: prints what happens to a job in its own namespace, and passes if that completes. */
final class AwaitJob {
    static final String COMMAND = "await-job";

    /** The job has a deadline of its own once an operator has taken it. */
    private static final Duration OPERATOR_PATIENCE = Duration.ofSeconds(90);

    private static final Duration PAUSE = Duration.ofMillis(500);

    private AwaitJob() {}

    static boolean completes(String name) {
        Instant giveUp = Instant.now().plus(OPERATOR_PATIENCE);
        Set<String> printed = new HashSet<>();
        try (KubernetesClient client = new KubernetesClientBuilder().build()) {
            while (true) {
                ShuffleJobStatus status = client.resources(ShuffleJob.class)
                        .withName(name)
                        .require()
                        .getStatus();
                List<JobCondition> conditions = status == null ? List.of() : status.conditionsOrEmpty();
                conditions.stream()
                        .map(each -> each.type() + "=" + each.status() + " " + each.reason() + " " + each.message())
                        .filter(printed::add)
                        .forEach(System.out::println);
                if (status != null && status.finished()) {
                    return status.holding(JobCondition.COMPLETE).isPresent();
                }
                if (conditions.isEmpty() && Instant.now().isAfter(giveUp)) {
                    System.out.println("No operator has taken the job " + name + ": see the operator's log.");
                    return false;
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
    }
}
