package dev.croupier.protocol;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import org.jspecify.annotations.Nullable;

/** The threads that do the network work of all this JVM's channels and servers. */
final class EventLoops {
    /** gRPC's default of two for each core holds four files open for each, which a large machine would run out of. */
    private static final int MOST_THREADS = 4;

    private static @Nullable EventLoopGroup group;

    private EventLoops() {}

    static synchronized EventLoopGroup shared() {
        if (group == null) {
            // Netty would start the flight recorder's machinery for its first buffer, at a tenth of a second.
            System.setProperty("io.netty.jfr.enabled", "false");
            group = new MultiThreadIoEventLoopGroup(
                    Math.min(Runtime.getRuntime().availableProcessors(), MOST_THREADS),
                    new DefaultThreadFactory("network", true),
                    NioIoHandler.newFactory());
        }
        return group;
    }

    static synchronized void shutdown() {
        if (group != null) {
            group.shutdownGracefully(0, 1, SECONDS).awaitUninterruptibly(1, SECONDS);
        }
    }
}
