package dev.croupier.protocol;

import io.grpc.ManagedChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One channel to each of the job's other processes, kept for as long as this process lives. */
public final class Peers implements AutoCloseable {
    private final JobIdentity job;
    private final Map<String, ManagedChannel> channels = new ConcurrentHashMap<>();

    public Peers(JobIdentity job) {
        this.job = job;
    }

    public ManagedChannel channel(String address) {
        return channels.computeIfAbsent(address, unused -> Transport.channel(Address.parse(address), job));
    }

    @Override
    public void close() {
        channels.values().forEach(ManagedChannel::shutdownNow);
    }
}
