package dev.croupier.protocol;

import java.util.concurrent.atomic.AtomicLong;

/** A host and a port, or a name within this JVM. To a server, port 0 means any free one. */
public record Address(String host, int port) {
    /** Any free port that only this machine can reach. */
    public static final Address LOOPBACK = new Address("127.0.0.1", 0);

    /** The port that gRPC gives for a server with no socket. */
    private static final int NO_PORT = -1;

    private static final AtomicLong IN_PROCESS_NAMES = new AtomicLong();

    /** A new address that only this JVM can reach. Calls to it use no socket, and their messages are not copied. */
    public static Address inProcess() {
        return new Address("in-process-" + IN_PROCESS_NAMES.incrementAndGet(), NO_PORT);
    }

    /** Reads what {@link #toString} wrote. */
    public static Address parse(String text) {
        int colon = text.lastIndexOf(':');
        if (colon < 1) {
            throw new IllegalArgumentException("'" + text + "' is not host:port");
        }
        String host = text.substring(0, colon).replace("[", "").replace("]", "");
        return new Address(host, Integer.parseInt(text.substring(colon + 1)));
    }

    boolean isInProcess() {
        return port == NO_PORT;
    }

    /** Where another server can listen, within reach of all that can reach this one. */
    public Address sibling() {
        return isInProcess() ? inProcess() : withPort(0);
    }

    public Address withPort(int newPort) {
        return new Address(host, newPort);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
