package dev.croupier.cli.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** One request for a driver's log. Unlike the client's own, it tells a log that ended from one that was cut off. */
final class LogStream implements AutoCloseable {
    private static final int SILENCE_SECONDS = 20;

    private final Consumer<String> lines;
    private final StringBuilder line = new StringBuilder();
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private volatile long received;

    /** Gives each line to {@code lines}, in Latin-1, on another thread. */
    LogStream(Cluster cluster, String pod, boolean follow, Consumer<String> lines) {
        this.lines = lines;
        HttpClient http = cluster.client().getHttpClient();
        HttpRequest request = http.newHttpRequestBuilder()
                .uri(cluster.podUri(pod, "log?container=croupier&timestamps=true&follow=" + follow))
                .forStreaming()
                .build();
        var unused = http.consumeBytes(request, this::receive)
                .thenCompose(response -> {
                    var unusedToo = ended.whenComplete(
                            (nothing, fault) -> response.body().cancel());
                    if (!response.isSuccessful()) {
                        return CompletableFuture.failedFuture(
                                new IOException("the cluster answered " + response.code() + " " + response.message()));
                    }
                    response.body().consume();
                    return response.body().done();
                })
                .whenComplete((nothing, fault) -> {
                    if (fault == null) {
                        ended.complete(null);
                    } else {
                        ended.completeExceptionally(fault);
                    }
                });
    }

    boolean isOpen() {
        return !ended.isDone();
    }

    /** Waits for the end of the log, for as long as more of it comes. */
    void drain() throws IOException, InterruptedException {
        for (long before = -1; before != received; ) {
            before = received;
            try {
                ended.get(SILENCE_SECONDS, SECONDS);
                if (!line.isEmpty()) {
                    lines.accept(line.toString());
                }
                return;
            } catch (ExecutionException e) {
                throw new IOException(e.getCause());
            } catch (TimeoutException e) {
                // A long log, or a slow reader of the results.
            }
        }
        throw new IOException("the cluster gave no answer");
    }

    /** No line is given after this. */
    @Override
    public synchronized void close() {
        ended.complete(null);
    }

    private synchronized void receive(List<ByteBuffer> buffers, AsyncBody body) {
        if (!isOpen()) {
            return;
        }
        for (ByteBuffer buffer : buffers) {
            for (char next : ISO_8859_1.decode(buffer).toString().toCharArray()) {
                line.append(next);
                if (next == '\n') {
                    lines.accept(line.toString());
                    line.setLength(0);
                }
            }
        }
        received = System.nanoTime();
        body.consume();
    }
}
