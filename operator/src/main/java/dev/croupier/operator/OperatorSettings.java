package dev.croupier.operator;

import dev.croupier.crd.ShuffleJob;
import dev.croupier.crd.ShuffleJobStatus;
import dev.croupier.operator.pods.Image;
import dev.croupier.protocol.Address;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What the chart tells the operator.
 *
 * @param service where a job's pods find the coordinator
 */
record OperatorSettings(Image defaultImage, Address service) {
    static final int GRPC_PORT = 7077;
    static final int HEALTH_PORT = 8080;

    static OperatorSettings fromEnvironment(Map<String, String> environment) {
        return new OperatorSettings(
                new Image(
                        required(environment, "CROUPIER_EXECUTOR_IMAGE"),
                        required(environment, "CROUPIER_IMAGE_PULL_POLICY")),
                new Address(required(environment, "CROUPIER_SERVICE_HOST"), GRPC_PORT));
    }

    /** A job that has begun keeps its image when the chart is upgraded. */
    Image imageOf(ShuffleJob job) {
        String name = Optional.ofNullable(job.getStatus())
                .map(ShuffleJobStatus::image)
                .or(() -> Optional.ofNullable(job.getSpec().image()))
                .orElse(defaultImage.name());
        return new Image(name, Objects.toString(job.getSpec().imagePullPolicy(), defaultImage.pullPolicy()));
    }

    private static String required(Map<String, String> environment, String name) {
        return Objects.requireNonNull(environment.get(name), () -> name + " is not set");
    }
}
