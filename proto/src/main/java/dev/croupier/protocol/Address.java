package dev.croupier.protocol;

/** A host and a port. To a server, port 0 means any free one. */
public record Address(String host, int port) {
    /** Any free port that only this machine can reach. */
    public static final Address LOOPBACK = new Address("127.0.0.1", 0);

    /** Reads what {@link #toString} wrote. */
    public static Address parse(String text) {
        int colon = text.lastIndexOf(':');
        if (colon < 1) {
            throw new IllegalArgumentException("'" + text + "' is not host:port");
        }
        String host = text.substring(0, colon).replace("[", "").replace("]", "");
        return new Address(host, Integer.parseInt(text.substring(colon + 1)));
    }

    public Address withPort(int newPort) {
        return new Address(host, newPort);
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
