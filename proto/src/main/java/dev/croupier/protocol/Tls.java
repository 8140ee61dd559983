package dev.croupier.protocol;

import io.grpc.ChannelCredentials;
import io.grpc.ServerCredentials;
import io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.NettySslContextChannelCredentials;
import io.grpc.netty.NettySslContextServerCredentials;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProtocols;
import io.netty.handler.ssl.SslProvider;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.function.Function;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** TLS 1.3 from the JDK, in which a client names its job and the server answers with that job's key. */
final class Tls {
    /** Reserved, so that it can be no real host. */
    static final String DOMAIN = ".croupier.invalid";

    /** The operator would otherwise remember 20,000 sessions of pods that have long gone. */
    private static final int SESSIONS = 64;

    private Tls() {}

    static ChannelCredentials trusting(JobKey key) {
        return NettySslContextChannelCredentials.create(
                build(SslContextBuilder.forClient().trustManager(key.certificate())));
    }

    /** A handshake fails unless {@code keys} finds the job that it names, by UID. */
    static ServerCredentials serving(Function<String, Optional<JobKey>> keys) {
        return NettySslContextServerCredentials.create(build(SslContextBuilder.forServer(new KeyOfNamedJob(keys))));
    }

    private static SslContext build(SslContextBuilder builder) {
        try {
            return GrpcSslContexts.configure(builder, SslProvider.JDK)
                    .protocols(SslProtocols.TLS_v1_3)
                    .sessionCacheSize(SESSIONS)
                    .build();
        } catch (SSLException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An alias is a job's UID. */
    private static final class KeyOfNamedJob extends X509ExtendedKeyManager {
        private final Function<String, Optional<JobKey>> keys;

        KeyOfNamedJob(Function<String, Optional<JobKey>> keys) {
            this.keys = keys;
        }

        @Override
        public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
            if (!keyType.equals(JobKey.ALGORITHM)) {
                return null;
            }
            return ((ExtendedSSLSession) engine.getHandshakeSession())
                    .getRequestedServerNames().stream()
                            .filter(SNIHostName.class::isInstance)
                            .map(name -> ((SNIHostName) name).getAsciiName())
                            .filter(name -> name.endsWith(DOMAIN))
                            .map(name -> name.substring(0, name.length() - DOMAIN.length()))
                            .findFirst()
                            .orElse(null);
        }

        @Override
        public X509Certificate @Nullable [] getCertificateChain(String uid) {
            return keys.apply(uid)
                    .map(key -> new X509Certificate[] {key.certificate()})
                    .orElse(null);
        }

        @Override
        public @Nullable PrivateKey getPrivateKey(String uid) {
            return keys.apply(uid).map(JobKey::privateKey).orElse(null);
        }

        // Netty uses none of the rest: it has no sockets, and this is never a client.

        @Override
        public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
            return null;
        }

        @Override
        public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
            return null;
        }

        @Override
        public String @Nullable [] getServerAliases(String keyType, Principal[] issuers) {
            return null;
        }

        @Override
        public String @Nullable [] getClientAliases(String keyType, Principal[] issuers) {
            return null;
        }
    }
}
