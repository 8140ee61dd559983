package dev.croupier.storage;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes connections to a port on loopback, and cuts each once it has carried so many bytes one way. */
final class BreakingProxy implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final AtomicInteger cuts = new AtomicInteger();
    private final long limit;

    BreakingProxy(int port, long limit) throws IOException {
        this.limit = limit;
        inBackground(() -> {
            try {
                while (true) {
                    Socket client = server.accept();
                    Socket store = new Socket(InetAddress.getLoopbackAddress(), port);
                    inBackground(() -> pass(client, store));
                    inBackground(() -> pass(store, client));
                }
            } catch (IOException e) {
                // Closed.
            }
        });
    }

    String url() {
        return "http://127.0.0.1:" + server.getLocalPort();
    }

    int cuts() {
        return cuts.get();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void pass(Socket from, Socket to) {
        try (from;
                to) {
            byte[] buffer = new byte[8192];
            for (long passed = 0; passed < limit; ) {
                int count = from.getInputStream().read(buffer);
                if (count < 0) {
                    return;
                }
                to.getOutputStream().write(buffer, 0, count);
                passed += count;
            }
            cuts.incrementAndGet();
        } catch (IOException e) {
            // The other direction ended the connection.
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }
}
