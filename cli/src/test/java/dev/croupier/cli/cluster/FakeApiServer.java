package dev.croupier.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;

/** As much of an API server as it takes to hold one job and its drivers' logs, on the loopback address. */
final class FakeApiServer implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    final List<String> requests = new CopyOnWriteArrayList<>();
    final Map<String, String> logs = new ConcurrentHashMap<>();
    final Path kubeconfig;
    volatile ObjectNode job;
    volatile boolean losesTheAnswerToACreate;
    volatile boolean changesBeforeADelete;

    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    FakeApiServer(Path folder) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                serve(exchange);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
        kubeconfig = Files.writeString(
                folder.resolve("kubeconfig"), """
                apiVersion: v1
                kind: Config
                current-context: test
                clusters: [{name: test, cluster: {server: "http://127.0.0.1:%d"}}]
                contexts: [{name: test, context: {cluster: test, user: test, namespace: team}}]
                users: [{name: test, user: {token: test}}]
                """.formatted(server.getAddress().getPort()));
    }

    /** Gives the job a status, in which one condition holds, and {@code Finished} too if that is an ending. */
    void change(String event, String driver, String type, String reason) throws IOException {
        ObjectNode changed = job.deepCopy();
        changed.set("status", JSON.readTree("""
                {"driverPod": "%s", "fieldOfANewerOperator": 1, "conditions": [
                  {"type": "%s", "status": "%s", "reason": "%s", "message": "because"},
                  {"type": "Finished", "status": "%s", "reason": "Any"}]}
                """.formatted(
                        driver,
                        type,
                        !type.equals("Running") || reason.equals("Running") ? "True" : "False",
                        reason,
                        type.equals("Running") || type.equals("Publishing") ? "False" : "True")));
        events.add("{\"type\": \"" + event + "\", \"object\": " + changed + "}\n");
        job = event.equals("DELETED") ? null : changed;
    }

    boolean hasSeen(String part) {
        return requests.stream().anyMatch(request -> request.contains(part));
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException, InterruptedException {
        String path = exchange.getRequestURI().getPath();
        String request = exchange.getRequestMethod() + " " + exchange.getRequestURI();
        byte[] body = exchange.getRequestBody().readAllBytes();
        requests.add(request);
        ObjectNode held = job;
        if (request.contains("watch=true")) {
            exchange.sendResponseHeaders(200, 0);
            while (true) {
                exchange.getResponseBody().flush();
                exchange.getResponseBody().write(events.take().getBytes(UTF_8));
            }
        } else if (path.endsWith("/log")) {
            String log = logs.get(path.replaceAll(".*/pods/|/log$", ""));
            answer(exchange, log == null ? 400 : 200, String.valueOf(log));
        } else if (request.startsWith("PATCH")) {
            answer(exchange, 200, new String(body, UTF_8));
        } else if (request.startsWith("POST") && held == null) {
            ObjectNode created = (ObjectNode) JSON.readTree(body);
            created.withObjectProperty("metadata").put("uid", "1").put("resourceVersion", "1");
            job = created;
            answer(exchange, losesTheAnswerToACreate ? 504 : 201, created.toString());
        } else if (request.startsWith("POST")) {
            answer(exchange, 409, "{}");
        } else if (request.startsWith("DELETE") && held != null) {
            boolean asSeen = JSON.readTree(body)
                    .at("/preconditions/resourceVersion")
                    .asText()
                    .equals("1");
            job = asSeen && changesBeforeADelete ? held : null;
            answer(exchange, job == null ? 200 : 409, held.toString());
        } else if (held != null
                && path.endsWith("/shufflejobs/" + held.at("/metadata/name").asText())) {
            answer(exchange, 200, held.toString());
        } else {
            answer(exchange, 404, "{}");
        }
    }

    private static void answer(HttpExchange exchange, int code, String body) throws IOException {
        exchange.sendResponseHeaders(code, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
}
