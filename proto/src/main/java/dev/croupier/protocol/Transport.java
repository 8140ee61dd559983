package dev.croupier.protocol;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.grpc.BindableService;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.ServerCredentials;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * The one place that makes channels and servers, so that both ends agree and no call goes unauthenticated. A job that
 * has a {@link JobKey} speaks only TLS on a socket.
 */
public final class Transport {
    public static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(2);

    /** About how long the coordinator holds a long poll. A caller's deadline must be well above it. */
    public static final Duration POLL_TIME = Duration.ofSeconds(10);

    /** Fixed, because a window that tunes itself grows to 8 MiB, and a reducer has a stream to every server. */
    private static final int WINDOW_BYTES = 1 << 20;

    private static final int PING_SECONDS = 20;
    private static final int PING_TIMEOUT_SECONDS = 40;

    private Transport() {}

    public static ManagedChannel channel(Address server, JobIdentity identity) {
        return channel(server, identity, Authentication.BUILD);
    }

    public static ManagedChannel channel(Address server, JobIdentity identity, String build) {
        ManagedChannelBuilder<?> channel =
                server.isInProcess() ? InProcessChannelBuilder.forName(server.host()) : dial(server, identity);
        return channel.intercept(Authentication.presenting(identity, build)).build();
    }

    /** Starts a server for the pods of one job. */
    public static Server serve(Address listen, JobIdentity job, BindableService... services) throws IOException {
        return serve(
                listen,
                job.key().isPresent(),
                uid -> uid.equals(job.uid()) ? Optional.of(job) : Optional.empty(),
                services);
    }

    /**
     * Starts a server for the pods of whichever jobs {@code jobs} finds by UID.
     *
     * @param tls whether to speak only TLS, with the key of the job that each connection names
     */
    public static Server serve(
            Address listen, boolean tls, Function<String, Optional<JobIdentity>> jobs, BindableService... services)
            throws IOException {
        ServerBuilder<?> server =
                listen.isInProcess() ? InProcessServerBuilder.forName(listen.host()) : bind(listen, tls, jobs);
        server.intercept(new Authentication(jobs));
        for (BindableService service : services) {
            server.addService(service);
        }
        return server.build().start();
    }

    /** Ends all networking, just before the JVM exits. It would otherwise wait 300 ms for threads in native code. */
    public static void shutdown() {
        EventLoops.shutdown();
    }

    private static ManagedChannelBuilder<?> dial(Address server, JobIdentity identity) {
        EventLoopGroup threads = EventLoops.shared();
        ChannelCredentials credentials =
                identity.key().map(Tls::trusting).orElseGet(InsecureChannelCredentials::create);
        NettyChannelBuilder channel = NettyChannelBuilder.forAddress(server.host(), server.port(), credentials);
        if (identity.key().isPresent()) {
            channel.overrideAuthority(JobKey.serverName(identity.uid()));
        }
        return channel.eventLoopGroup(threads)
                .channelType(NioSocketChannel.class)
                .keepAliveTime(PING_SECONDS, SECONDS)
                .keepAliveTimeout(PING_TIMEOUT_SECONDS, SECONDS)
                .flowControlWindow(WINDOW_BYTES)
                .disableServiceConfigLookUp();
    }

    private static ServerBuilder<?> bind(Address listen, boolean tls, Function<String, Optional<JobIdentity>> jobs) {
        EventLoopGroup threads = EventLoops.shared();
        ServerCredentials credentials = tls
                ? Tls.serving(uid -> jobs.apply(uid).flatMap(JobIdentity::key))
                : InsecureServerCredentials.create();
        return NettyServerBuilder.forAddress(new InetSocketAddress(listen.host(), listen.port()), credentials)
                .bossEventLoopGroup(threads)
                .workerEventLoopGroup(threads)
                .channelType(NioServerSocketChannel.class)
                .keepAliveTime(PING_SECONDS, SECONDS)
                .keepAliveTimeout(PING_TIMEOUT_SECONDS, SECONDS)
                // A server hangs up on a client that pings more often than it permits.
                .permitKeepAliveTime(PING_SECONDS / 2, SECONDS)
                .permitKeepAliveWithoutCalls(true);
    }
}
