package dev.croupier.operator;

import com.sun.net.httpserver.HttpServer;
import dev.croupier.coordinator.Coordinator;
import dev.croupier.protocol.Address;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.RuntimeInfo;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.time.Duration;

/** The entry point of the operator's image. */
public final class OperatorMain {
    private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(5);

    private OperatorMain() {}

    public static void main(String[] args) throws IOException {
        OperatorSettings settings = OperatorSettings.fromEnvironment(System.getenv());
        Coordinator coordinator = Coordinator.start(new Address("0.0.0.0", OperatorSettings.GRPC_PORT));
        Operator operator = new Operator();
        operator.register(new ShuffleJobReconciler(operator.getKubernetesClient(), coordinator, settings));
        operator.installShutdownHook(SHUTDOWN_GRACE);
        operator.start();
        serveHealth(operator.getRuntimeInfo());
    }

    private static void serveHealth(RuntimeInfo runtime) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(OperatorSettings.HEALTH_PORT), 0);
        server.createContext("/healthz", exchange -> {
            try (exchange) {
                boolean healthy = runtime.allEventSourcesAreHealthy();
                exchange.sendResponseHeaders(
                        healthy ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE, -1);
            }
        });
        server.start();
    }
}
