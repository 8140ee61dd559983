package dev.croupier.cli.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.croupier.cli.cluster.Cluster;
import dev.croupier.failure.Faults;
import dev.croupier.storage.BlockStream;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/**
 * A command in a pod, over version 5 of Kubernetes' exec protocol: each message starts with its channel's number. The
 * client's own exec cannot end a command's input, and on the JDK's sockets it fails once input outruns the network.
 */
final class Exec implements Shell.Command {
    private static final byte INPUT = 0;
    private static final byte OUTPUT = 1;
    private static final byte ERRORS = 2;
    private static final byte ENDING = 3;
    private static final byte CLOSE = (byte) 255;
    private static final ByteBuffer END = ByteBuffer.allocate(0);
    private static final int MOST_ERROR_BYTES = 4096;

    private final BlockingQueue<ByteBuffer> chunks = new LinkedBlockingQueue<>();
    private final ByteArrayOutputStream errors = new ByteArrayOutputStream();
    private final CompletableFuture<Boolean> succeeded = new CompletableFuture<>();
    private final InputStream output = new Output();
    private final WebSocket socket;

    Exec(Cluster cluster, String pod, String container, List<String> words) throws IOException, InterruptedException {
        String query = words.stream()
                .map(word -> "&command=" + URLEncoder.encode(word, UTF_8))
                .collect(Collectors.joining());
        try {
            socket = cluster.client()
                    .getHttpClient()
                    .newWebSocketBuilder()
                    .subprotocol("v5.channel.k8s.io")
                    .uri(cluster.podUri(pod, "exec?stdin=true&stdout=true&stderr=true&container=" + container + query))
                    .buildAsync(new Listener())
                    .get();
        } catch (ExecutionException e) {
            String cause = Faults.find(e, WebSocketHandshakeException.class)
                    .map(refusal -> "the cluster answered "
                            + refusal.getResponse().code() + ". A copy needs the rights get and create on pods/exec.")
                    .orElseGet(() -> Faults.message(e));
            throw new IOException("cannot run a command in the pod " + pod + ": " + cause);
        }
    }

    @Override
    public OutputStream input() {
        return new OutputStream() {
            @Override
            public void write(int b) throws IOException {
                write(new byte[] {(byte) b}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                if (!send(ByteBuffer.allocate(length + 1)
                        .put(INPUT)
                        .put(bytes, offset, length)
                        .flip())) {
                    throw new IOException("the pod takes no more input");
                }
            }

            @Override
            public void close() {
                send(ByteBuffer.wrap(new byte[] {CLOSE, INPUT}));
            }
        };
    }

    @Override
    public InputStream output() {
        return output;
    }

    @Override
    public void await() throws IOException, InterruptedException {
        try {
            if (!succeeded.get()) {
                throw new IOException(errors.toString(UTF_8).strip());
            }
        } catch (ExecutionException e) {
            throw new IOException("the copy was cut short: " + Faults.message(e.getCause() == null ? e : e.getCause()));
        }
    }

    /** Any thread may call it, and whoever waits on the command then fails. */
    @Override
    public void close() {
        end(new IOException("it was cancelled"));
        socket.sendClose(1000, "");
    }

    /** The socket takes one message at a time, and has no way to wait for its turn. */
    private boolean send(ByteBuffer message) {
        while (socket.queueSize() > 0 && !succeeded.isDone()) {
            LockSupport.parkNanos(200_000);
        }
        if (succeeded.isDone()) {
            return false;
        }
        return socket.send(message);
    }

    private void end(Throwable unlessEnded) {
        succeeded.completeExceptionally(unlessEnded);
        chunks.add(END);
    }

    private final class Listener implements WebSocket.Listener {
        @Override
        public void onMessage(WebSocket from, ByteBuffer message) {
            byte channel = message.hasRemaining() ? message.get() : CLOSE;
            byte[] bytes = new byte[message.remaining()];
            message.get(bytes);
            if (channel == OUTPUT && bytes.length > 0) {
                // The reader asks for the next message, so that a slow disk slows the pod.
                chunks.add(ByteBuffer.wrap(bytes));
                return;
            }
            if (channel == ERRORS && errors.size() < MOST_ERROR_BYTES) {
                errors.writeBytes(bytes);
            } else if (channel == ENDING && bytes.length > 0) {
                Status status = new KubernetesSerialization().unmarshal(new String(bytes, UTF_8), Status.class);
                if (errors.size() == 0) {
                    errors.writeBytes(String.valueOf(status.getMessage()).getBytes(UTF_8));
                }
                succeeded.complete("Success".equals(status.getStatus()));
            }
            from.request();
        }

        @Override
        public void onClose(WebSocket from, int code, String reason) {
            end(new IOException("the connection closed"));
        }

        @Override
        public void onError(WebSocket from, Throwable error) {
            end(error);
        }
    }

    private final class Output extends BlockStream {
        private ByteBuffer chunk = ByteBuffer.allocate(0);
        private boolean ended;

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (!chunk.hasRemaining() && !ended) {
                try {
                    chunk = chunks.take();
                    ended = !chunk.hasRemaining();
                    if (ended) {
                        await();
                    }
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new InterruptedIOException();
                }
                socket.request();
            }
            int count = Math.min(length, chunk.remaining());
            chunk.get(bytes, offset, count);
            return ended ? -1 : count;
        }
    }
}
